import unittest

from tests.bench import compare, corpus, machine_code
from tests.support import junit

MODULES = {module.name: module for module in corpus.find(corpus.SHIPPED)}


class SameCodeTest(unittest.TestCase):
    def assert_same_code(self, name: str, kernels: int = 1) -> None:
        for architecture in ["sm_90", "gfx942"]:
            with self.subTest(architecture):
                ours, theirs = compare.compile_both(MODULES[f"{name}.{architecture}"])
                self.assertEqual(machine_code.differences(ours, theirs), [])
                read = [f for f in ours.values() if f.instructions and f.resources]
                self.assertEqual(len(read), kernels)

    def test_smallest_kernel(self) -> None:
        self.assert_same_code("axpy")

    def test_shared_memory(self) -> None:
        self.assert_same_code("row_sum")

    def test_device_library(self) -> None:
        self.assert_same_code("black_scholes")

    def test_many_kernels(self) -> None:
        self.assert_same_code("many_kernels", kernels=32)


if __name__ == "__main__":
    junit.main()
