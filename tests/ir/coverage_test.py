"""The cases, which tests/gpu runs, leave no operation out."""

import unittest

from kiln.v1 import ir_pb2

from tests.gpu.chip import Chip
from tests.ir import nvidia_cases, programs
from tests.ir.probe import Program
from tests.support import junit


def operations(program: Program) -> set[str]:
    blocks = [block for each in program.module.message.functions for block in each.blocks]
    return {ir_pb2.Op.Name(each.op) for block in blocks for each in block.operations}


class CoverageTest(unittest.TestCase):
    def test_no_operation_is_left_out(self) -> None:
        portable = set().union(*map(operations, programs.portable(Chip.named("sm_90"))))
        left = set(ir_pb2.Op.keys()) - portable - {"OP_UNSPECIFIED"}
        self.assertEqual(left, {"OP_BUILTIN", "OP_ASSEMBLY"})
        self.assertLessEqual(left, operations(nvidia_cases.program()))


if __name__ == "__main__":
    junit.main()
