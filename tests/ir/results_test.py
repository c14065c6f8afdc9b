"""Runs every case on the CPU plugin."""

import tempfile
import unittest
from pathlib import Path

from google.protobuf import json_format
from kiln.v1 import ir_pb2

from tests.cpu import runner
from tests.gpu.case import Buffer
from tests.ir import compiling, nvidia_cases, programs
from tests.ir.probe import Program
from tests.support import junit


def operations(program: Program) -> set[str]:
    blocks = [block for each in program.module.message.functions for block in each.blocks]
    return {ir_pb2.Op.Name(each.op) for block in blocks for each in block.operations}


class ResultsTest(unittest.TestCase):
    def check(self, program: Program, arch: str, level: str) -> None:
        compiled = compiling.build(program.module, arch, level, program.libraries)
        kernels = {each.name: json_format.MessageToDict(each) for each in compiled.result.kernels}
        binary = Path(self.enterContext(tempfile.TemporaryDirectory()), "binary")
        binary.write_bytes(compiled.code)
        for case in program.cases:
            with self.subTest(case.name):
                result = runner.run(binary, kernels[case.kernel], case)
                self.assertEqual(result.reason, "trap" if case.traps else "")
                if problems := case.problems(result.buffers, result.printed, result.trapped):
                    self.fail("\n".join(problems))

    def check_all(self, arch: str, wave_size: int) -> None:
        for program in programs.portable(wave_size):
            for level in compiling.LEVELS:
                with self.subTest(program.name, level=level):
                    self.check(program, arch, level)

    def test_waves_of_32(self) -> None:
        self.check_all("cpu", 32)

    def test_waves_of_64(self) -> None:
        self.check_all("cpu-wave64", 64)

    def test_no_operation_is_left_out(self) -> None:
        portable = set().union(*map(operations, programs.portable(32)))
        left = set(ir_pb2.Op.keys()) - portable - {"OP_UNSPECIFIED"}
        self.assertEqual(left, {"OP_BUILTIN", "OP_ASSEMBLY"})
        self.assertLessEqual(left, operations(nvidia_cases.program()))

    def test_no_case_passes_if_its_kernel_does_nothing(self) -> None:
        for program in [*programs.portable(32), nvidia_cases.program()]:
            for case in program.cases:
                with self.subTest(case.name):
                    buffers = [each.pack() for each in case.arguments if isinstance(each, Buffer)]
                    self.assertTrue(case.problems(buffers, printed="", trapped=False))


if __name__ == "__main__":
    junit.main()
