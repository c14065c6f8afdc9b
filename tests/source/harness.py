"""The base of the tests of source code: compiling a file, and running its kernels."""

import dataclasses
import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tests.e2e.harness import KilnTest, warm_server
from tests.gpu.case import Buffer, Case
from tests.gpu.runner import Description
from tests.interpreter import runner
from tests.support import process


@dataclasses.dataclass(frozen=True)
class Program:
    code: bytes
    kernels: dict[str, Description]

    def run(self, kernel: str, block: Sequence[int], *buffers: Buffer) -> list[list[Any]]:
        """What one block of threads leaves in the buffers."""
        case = Case(kernel, "", kernel, buffers, (*block, 1, 1)[:3])
        result = runner.run(self.code, self.kernels[kernel], case)
        if result.trapped:
            raise runner.Fault(f"{kernel} trapped")
        return [
            [value for (value,) in struct.iter_unpack("<" + buffer.element, content)]
            for buffer, content in zip(buffers, result.buffers, strict=True)
        ]


class SourceTest(KilnTest):
    def run_on(
        self, name: str, source: str, arch: str, *flags: process.Argument
    ) -> process.Finished:
        self.write(name, source)
        common = ["--server", warm_server().address]
        sdk = [] if "--cuda-path" in flags or "--rocm-path" in flags else ["--no-sdk"]
        return self.kiln("compile", name, "--arch", arch, *common, *sdk, *flags)

    def assembly(self, name: str, source: str, arch: str, *flags: process.Argument) -> str:
        finished = self.run_on(name, source, arch, "--emit", "asm", "-o", "-", *flags).check()
        self.assertEqual(finished.stderr, "")
        return finished.stdout

    def program(self, name: str, source: str, arch: str, *flags: process.Argument) -> Program:
        flags += ("--emit", "asm,binary", "-o", "out/", "--json")
        finished = self.run_on(name, source, arch, *flags).check()
        self.assertNotIn("[source-", finished.stderr)
        [result] = json.loads(finished.stdout)["results"]
        kernels = {each["name"]: each for each in result["kernels"]}
        code = f"out/{Path(name).stem}.{arch}.{'ptx' if arch.startswith('sm_') else 'hsaco'}"
        return Program((self.folder / code).read_bytes(), kernels)
