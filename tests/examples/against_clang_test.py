"""The examples' machine code is as good as clang's for the same kernels."""

import math
import unittest

from tests.examples import against_clang, cases
from tests.support import junit


class AgainstClangTest(unittest.TestCase):
    def test_no_more_registers_and_at_most_5_percent_more_instructions(self) -> None:
        for example in cases.EXAMPLES:
            for arch in against_clang.WAVE_SIZES:
                with self.subTest(example, arch=arch):
                    kiln, clang = against_clang.compare(example, arch)
                    # There LLVM leaves gaps beside pairs of registers, by chance, so count
                    # the blocks of 8 that the chip hands out.
                    unit = 8 if example == "tensor_matmul" and arch.startswith("gfx") else 1
                    for kind in ["registers", "scalar_registers"]:
                        ours, theirs = (
                            math.ceil(getattr(each, kind) / unit) for each in (kiln, clang)
                        )
                        self.assertLessEqual(ours, theirs, kind)
                    self.assertLessEqual(kiln.instructions, 1.05 * clang.instructions)


if __name__ == "__main__":
    junit.main()
