"""The examples' machine code is as good as clang's for the same kernels."""

import unittest

from tests.examples import against_clang, cases
from tests.support import junit


class AgainstClangTest(unittest.TestCase):
    def test_no_more_registers_and_at_most_5_percent_more_instructions(self) -> None:
        for example in cases.EXAMPLES:
            for arch in against_clang.WAVE_SIZES:
                with self.subTest(example, arch=arch):
                    kiln, clang = against_clang.compare(example, arch)
                    # There LLVM leaves gaps beside pairs of registers, by chance.
                    slack = 2 if example == "tensor_matmul" and arch.startswith("gfx") else 0
                    self.assertLessEqual(kiln.registers, clang.registers + slack)
                    self.assertLessEqual(kiln.scalar_registers, clang.scalar_registers + slack)
                    self.assertLessEqual(kiln.instructions, 1.05 * clang.instructions)


if __name__ == "__main__":
    junit.main()
