"""Compiles cases with `kiln compile`, as a user would."""

import dataclasses
import json
import tempfile
from pathlib import Path
from typing import Any

from tests.gpu.case import Case
from tests.gpu.chip import Chip
from tests.gpu.runner import Description
from tests.support import process, tools
from tests.support.install import REPOSITORY, Install
from tests.support.server import Server

_SOURCE_SUFFIXES = (".cu", ".hip", ".cl")
_SIZE_BYTES = 8


@dataclasses.dataclass(frozen=True)
class Compiled:
    # A cubin or an hsaco.
    binary: bytes
    # For the interpreter: the PTX that the cubin was made of, or the hsaco.
    code: bytes
    kernels: dict[str, Description]
    is_cut: bool


class Compiler:
    """A warm server. Use it in a `with` statement."""

    def __init__(
        self, chip: Chip, install: Install | None = None, serving: Install | None = None
    ) -> None:
        """The server is that of `serving`, if it is another than the command's."""
        self._chip = chip
        self._install = install or Install()
        self._compiled: dict[tuple[str, ...], Compiled] = {}
        assemblers = ["--ptxas", f"old={tools.old_ptxas()}"]
        assemblers += ["--ptxas", f"recording={REPOSITORY / 'tests/gpu/recording_ptxas'}"]
        self._server = Server(*assemblers, install=serving or self._install)

    def __enter__(self) -> "Compiler":
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.stop()

    def output(self, case: Case, *flags: str) -> tuple[bytes, dict[str, Any]]:
        """The file that is written, and the CompileResult as JSON."""
        command: list[process.Argument] = ["compile", REPOSITORY / case.module, *self._chip.flags]
        command += [word for path in case.link for word in ["--link", REPOSITORY / path]]
        if case.module.endswith(_SOURCE_SUFFIXES):
            command += [] if {"--cuda-path", "--rocm-path"} & set(case.options) else ["--no-sdk"]
        command += [*case.options, *flags, "--server", self._server.address, "--json"]
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "output")
            finished = self._install.kiln(*command, "-o", file).check()
            [result] = json.loads(finished.stdout)["results"]
            return file.read_bytes(), result

    def compile(self, case: Case) -> Compiled:
        """Cases with the same modules and options share the result."""
        inputs = (case.module, *case.link, *case.options)
        if inputs not in self._compiled:
            self._compiled[inputs] = self._compile(case)
        return self._compiled[inputs]

    def _compile(self, case: Case) -> Compiled:
        if self._chip.is_nvidia and "--assembler" not in case.options:
            both, result = self.output(case, "--assembler", "recording")
            size = int.from_bytes(both[-_SIZE_BYTES:], "little")
            binary, code = both[:size], both[size:-_SIZE_BYTES]
        else:
            binary, result = self.output(case)
            code = self.output(case, "--emit", "asm")[0] if self._chip.is_nvidia else binary
        kernels = {kernel["name"]: kernel for kernel in result["kernels"]}
        return Compiled(binary, code, kernels, result.get("parts", 0) > 1)
