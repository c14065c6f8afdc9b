"""The ways to have Kiln compile a module with its default options."""

from pathlib import Path
from typing import Any

from kiln.v1 import compiler_pb2

from tests.bench.corpus import Module
from tests.bench.recipe import CompileError, Recipe
from tests.support.install import Install
from tests.support.server import Server


def command(module: Module, scratch: Path, server: Server | None = None) -> Recipe:
    """`kiln compile`, embedded unless a server is given."""
    output = scratch / "kiln.bin"
    words = [Install().program("kiln"), "compile", module.path, "--arch", module.architecture]
    remote = ["--server", server.address] if server else []
    return Recipe([[[*map(str, words), "-o", output, *remote]]], output)


def rpc(module: Module, server: Server) -> Any:
    """Reads the file, calls Compile and returns the CompileResult."""
    request = compiler_pb2.CompileRequest(
        module=compiler_pb2.Module(name=module.name, data=module.path.read_bytes()),
        architectures=[module.architecture],
    )
    result = server.stub.Compile(request).results[0]
    if result.outcome != compiler_pb2.OUTCOME_SUCCEEDED:
        raise CompileError("\n".join(f"{module.name}: {d.message}" for d in result.diagnostics))
    return result
