import unittest

from tests.bench import compare, corpus, machine_code
from tests.support import junit

MODULES = {module.name: module for module in corpus.find(corpus.SHIPPED)}


class SameCodeTest(unittest.TestCase):
    def assert_same_code(self, name: str, kernels: int = 1, mended: str = "") -> None:
        """On NVIDIA, the kernels whose names start with `mended` meet an erratum."""
        for architecture in ["sm_90", "gfx942"]:
            with self.subTest(architecture):
                ours, theirs = compare.compile_both(MODULES[f"{name}.{architecture}"])
                differences = machine_code.differences(ours, theirs)
                if mended and architecture == "sm_90":
                    differences = [line for line in differences if not line.startswith(mended)]
                    # Registers are given out in eights.
                    for kernel, code in ours.items():
                        stock = theirs[kernel].resources["REG"]
                        self.assertLessEqual(code.resources["REG"], -(-stock // 8) * 8, kernel)
                self.assertEqual(differences, [])
                split = compare.compile_with_kiln(MODULES[f"{name}.{architecture}"])
                self.assertEqual(machine_code.growth(split, ours), [])
                read = [f for f in ours.values() if f.instructions and f.resources]
                self.assertEqual(len(read), kernels)

    def test_smallest_kernel(self) -> None:
        self.assert_same_code("axpy")

    def test_shared_memory(self) -> None:
        self.assert_same_code("row_sum")

    def test_device_library(self) -> None:
        self.assert_same_code("black_scholes")

    def test_many_kernels(self) -> None:
        self.assert_same_code("many_kernels", kernels=32, mended="Convolve")

    def test_only_growth_and_lost_kernels_count_against_splitting(self) -> None:
        def code(registers: int) -> machine_code.MachineCode:
            return {"k": machine_code.Function([], {"REG": registers})}

        self.assertEqual(machine_code.growth(code(9), code(8)), ["k: REG is 9 when split, 8 whole"])
        self.assertEqual(machine_code.growth(code(7), code(8)), [])
        self.assertEqual(machine_code.growth({}, code(8)), ["k: lost when split"])


if __name__ == "__main__":
    junit.main()
