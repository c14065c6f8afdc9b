"""Matrices, 8-bit floats and sums of waves, on chips that do not run the whole suite."""

import tempfile
import unittest
from pathlib import Path

from tests.examples import cases as examples
from tests.gpu.chip import Chip
from tests.gpu.compiler import Compiler
from tests.interpreter import runner
from tests.ir import matrix_cases, programs
from tests.support import junit

CHIPS = ["sm_80", "sm_89", "sm_100a", "gfx908", "gfx90a", "gfx950", "gfx1030_wave64"]
CHIPS += ["gfx1201_wave64"]


class OtherChipsTest(unittest.TestCase):
    def check(self, chip: Chip) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        compiler = self.enterContext(Compiler(chip))
        cases = [case for each in programs.by_chip(chip) for case in each.write(folder)]
        if matrix_cases.groups(chip):
            cases.append(examples.tensor_matmul(64, 64, 64, chip.wave_size))
        for case in cases:
            with self.subTest(case.name):
                compiled = compiler.compile(case)
                ran = runner.run(compiled.code, compiled.kernels[case.kernel], case)
                if problems := case.problems(ran.buffers, ran.printed, ran.trapped):
                    self.fail("\n".join(problems))


if __name__ == "__main__":
    for name in CHIPS:
        setattr(
            OtherChipsTest, f"test_{name}", lambda self, name=name: self.check(Chip.named(name))
        )
    junit.main()
