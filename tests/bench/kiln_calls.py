"""The ways to have Kiln compile a module, and checks of what it did."""

from pathlib import Path
from typing import Any

from kiln.v1 import compiler_pb2

from tests.bench.corpus import Module
from tests.bench.recipe import CompileError, Recipe
from tests.support.install import Install
from tests.support.process import Argument
from tests.support.server import Server


class WrongWorkError(Exception):
    """What was timed is not what the benchmark says it times."""


def command(module: Module, scratch: Path, *flags: Argument) -> Recipe:
    """`kiln compile FLAGS...`."""
    output = scratch / "kiln.bin"
    words = [Install().program("kiln"), "compile", module.path, "--arch", module.architecture]
    return Recipe([[[*map(str, words), "-o", output, *flags]]], output)


def request(module: Module, split: str = "SPLIT_UNSPECIFIED") -> Any:
    return compiler_pb2.CompileRequest(
        module=compiler_pb2.Module(name=module.name, data=module.path.read_bytes()),
        architectures=[module.architecture],
        options={"split": split},
    )


def result_of(module: Module, response: Any) -> Any:
    """The response's one CompileResult, which must be a success."""
    result = response.results[0]
    if result.outcome != compiler_pb2.OUTCOME_SUCCEEDED:
        raise CompileError("\n".join(f"{module.name}: {d.message}" for d in result.diagnostics))
    return result


def rpc(module: Module, server: Server, split: str = "SPLIT_UNSPECIFIED") -> Any:
    """Reads the file, calls Compile and returns the CompileResult."""
    return result_of(module, server.stub.Compile(request(module, split)))


def status(server: Server) -> Any:
    return server.stub.GetStatus(compiler_pb2.GetStatusRequest())


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise WrongWorkError(f"{what}: {found}, not {wanted}")


def expect_work(module: Module, result: Any, outcome: str, compiled_parts: int) -> None:
    """`outcome` is a CacheOutcome without its prefix."""
    found = compiler_pb2.CacheOutcome.Name(result.cache_outcome).removeprefix("CACHE_OUTCOME_")
    expect(f"{module.name}: cache outcome", found, outcome)
    expect(f"{module.name}: compiled parts", result.compiled_parts, compiled_parts)
