"""The base of the end-to-end tests: `kiln compile` in a folder, on one warm server."""

import atexit
import dataclasses
import functools
import re
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

from google.protobuf import json_format
from kiln.v1 import compiler_pb2, diagnostic_pb2

from tests.support import process, tools
from tests.support.install import Install
from tests.support.server import Server

Source = str | bytes

INPUT_AT_FAULT = 1
COMMAND_LINE_AT_FAULT = 2
SERVICE_AT_FAULT = 3

STACK_DUMP = re.compile(r"Stack dump|PLEASE submit|^ *#\d+ 0x[0-9a-f]+", re.MULTILINE)


@functools.cache
def warm_server() -> Server:
    """Shared by the tests of one program. It offers CUDA 12.4's assembler as "old"."""
    server = Server("--ptxas", f"old={tools.old_ptxas()}", workers=2)
    atexit.register(server.stop)
    return server


def as_bytes(source: Source) -> bytes:
    return source.encode() if isinstance(source, str) else source


def request(source: Source, *architectures: str, **fields: object) -> compiler_pb2.CompileRequest:
    module = compiler_pb2.Module(name="k.ll", data=as_bytes(source))
    return compiler_pb2.CompileRequest(module=module, architectures=architectures, **fields)


def responses(finished: process.Finished) -> list[compiler_pb2.CompileResponse]:
    """What `kiln compile --json` printed."""
    lines = finished.stdout.splitlines()
    return [json_format.Parse(line, compiler_pb2.CompileResponse()) for line in lines]


def errors(result: compiler_pb2.CompileResult) -> list[diagnostic_pb2.Diagnostic]:
    return [each for each in result.diagnostics if each.severity == diagnostic_pb2.SEVERITY_ERROR]


@dataclasses.dataclass(frozen=True)
class Compiled:
    """What one `kiln compile` for one architecture left."""

    result: compiler_pb2.CompileResult
    files: dict[int, bytes]
    stderr: str

    @property
    def binary(self) -> bytes:
        return self.files[compiler_pb2.ARTIFACT_KIND_BINARY]

    @property
    def relocatable(self) -> bytes:
        return self.files[compiler_pb2.ARTIFACT_KIND_OBJECT]

    @property
    def assembly(self) -> str:
        return self.files[compiler_pb2.ARTIFACT_KIND_ASSEMBLY].decode()

    @property
    def ir(self) -> str:
        return self.files[compiler_pb2.ARTIFACT_KIND_LLVM_IR].decode()


class KilnTest(unittest.TestCase):
    maxDiff = None
    install = Install()

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, source: Source) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(source))
        return path

    def listing(self) -> list[str]:
        """The files under the test's folder."""
        files = [path for path in self.folder.rglob("*") if path.is_file()]
        return sorted(str(path.relative_to(self.folder)) for path in files)

    def kiln(self, *arguments: process.Argument, stdin: bytes = b"") -> process.Finished:
        """Runs `kiln` in the test's folder; embedded, unless the arguments name a server."""
        finished = self.install.kiln(*arguments, stdin=stdin, cwd=self.folder)
        self.assertNotRegex(finished.stderr, STACK_DUMP)
        return finished

    def compile(
        self,
        source: Source,
        arch: str,
        *flags: process.Argument,
        emit: str | None = "binary,asm,llvm-ir",
        link: Sequence[Source] = (),
        status: int = 0,
    ) -> Compiled:
        """Compiles `source` as k.ll, with `link` as lib0.ll and so on, on the warm server."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        inputs = {"k.ll": source} | {f"lib{i}.ll": each for i, each in enumerate(link)}
        for name, content in inputs.items():
            (folder / name).write_bytes(as_bytes(content))
        command = ["compile", "k.ll", "--arch", arch, "--json", *flags]
        command += [word for name in list(inputs)[1:] for word in ["--link", name]]
        command += ["--emit", emit] if emit else []
        command += ["--server", warm_server().address]
        finished = self.install.kiln(*command, cwd=folder).check(status)
        self.assertNotRegex(finished.stderr, STACK_DUMP)
        self.assertTrue(finished.stdout, f"no response: {finished.stderr}")

        [[result]] = [response.results for response in responses(finished)]
        self.assertEqual(bool(errors(result)), status != 0, result.diagnostics)
        stem = "k." + result.architecture.replace(":", "_")
        paths = {each.kind: folder / f"{stem}.{each.file_extension}" for each in result.artifacts}
        self.assertCountEqual(set(folder.iterdir()) - {folder / n for n in inputs}, paths.values())
        files = {kind: path.read_bytes() for kind, path in paths.items()}
        return Compiled(result, files, finished.stderr)

    def assert_refused(
        self,
        source: Source,
        arch: str,
        *flags: process.Argument,
        code: str,
        words: Sequence[str] = (),
        link: Sequence[Source] = (),
        status: int = INPUT_AT_FAULT,
    ) -> Compiled:
        """Expects no file, and an error `code` whose printed form has each of `words`."""
        compiled = self.compile(source, arch, *flags, emit=None, link=link, status=status)
        self.assertFalse(compiled.files)
        self.assertEqual(errors(compiled.result)[0].code, code, compiled.stderr)
        for word in ["error: ", *words]:
            self.assertIn(word.lower(), compiled.stderr.lower())
        return compiled

    def assert_invalid_option(
        self, source: Source, arch: str, *flags: str, words: Sequence[str] = ()
    ) -> None:
        self.assert_refused(
            source, arch, *flags, code="invalid-option", words=words, status=COMMAND_LINE_AT_FAULT
        )

    def binary_of(self, result: compiler_pb2.CompileResult) -> bytes:
        """The only artifact of a result that must have succeeded."""
        self.assertEqual(result.outcome, compiler_pb2.OUTCOME_SUCCEEDED, result.diagnostics)
        [artifact] = result.artifacts
        return bytes(artifact.data)
