"""The cases that the CPU plugin runs compile for both vendors' old and new chips."""

import unittest

from tests.ir import compiling, programs
from tests.support import binaries, junit


class ArchitecturesTest(unittest.TestCase):
    def check(self, arch: str, wave_size: int, level: str = "O3") -> None:
        for program in programs.portable(wave_size):
            with self.subTest(program.name):
                compiled = compiling.build(
                    program.module, arch, level, program.libraries, amdgpu={"wave_size": wave_size}
                )
                wanted = sorted(case.kernel for case in program.cases)
                self.assertEqual(binaries.kernel_names(compiled.code), wanted)

    def test_sm_75(self) -> None:
        self.check("sm_75", 32)

    def test_sm_90(self) -> None:
        self.check("sm_90", 32)

    def test_sm_90_unoptimized(self) -> None:
        self.check("sm_90", 32, "O0")

    def test_gfx942(self) -> None:
        self.check("gfx942", 64)

    def test_gfx942_unoptimized(self) -> None:
        self.check("gfx942", 64, "O0")

    def test_gfx1030_with_waves_of_64(self) -> None:
        self.check("gfx1030", 64)

    def test_gfx1201(self) -> None:
        self.check("gfx1201", 32)


if __name__ == "__main__":
    junit.main()
