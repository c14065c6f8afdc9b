"""The interpreters put a matrix in the same lanes as Triton, whose code runs on real chips."""

import random

from tests.gpu.case import Buffer, Case, Value, output
from tests.gpu.chip import Chip
from tests.interpreter import runner
from tests.ir import arithmetic, byte_floats
from tests.ir.datatypes import BF16, F16
from tests.python.programs import ProgramTest
from tests.support import junit, process, tools
from tests.support.install import REPOSITORY
from tests.triton import releases

PRODUCTS = {
    "sm_80": ["fp16", "bf16", "i8"],
    "sm_89": ["fp8e4nv", "fp8e5"],
    "gfx90a": ["fp16", "bf16", "i8"],
    "gfx942": ["fp16", "i8", "fp8e4b8"],
    "gfx950": ["fp16", "i8"],
    "gfx1100": ["fp16", "i8"],
    "gfx1201": ["fp16", "i8", "fp8e4nv"],
}
ENCODINGS = {"fp8e4nv": "e4m3", "fp8e5": "e5m2", "fp8e4b8": "e4m3_fnuz"}

# Triton adds two pointers to scratch memory.
DESCRIPTION = {
    "name": "product",
    "parameters": [{"offsetBytes": 8 * i, "sizeBytes": 8} for i in range(5)],
    "parameterBytes": 40,
}


def buffer(type, numbers):
    if type == "i8":
        return Buffer("b", numbers)
    if type in ENCODINGS:
        return Buffer("B", [byte_floats.encode(ENCODINGS[type], each) for each in numbers])
    return Buffer("H", [arithmetic.to_bits(F16 if type == "fp16" else BF16, x) for x in numbers])


class LayoutsTest(ProgramTest):
    def test_tritons_products_come_out_right(self):
        names = [f"{arch}:{type}" for arch, types in PRODUCTS.items() for type in types]
        script = REPOSITORY / "tests/interpreter/triton_products.py"
        triton = releases.find("3.6", self.folder)
        variables = self.environment(**triton.variables)
        process.run([triton.python, "-B", script, *names], cwd=self.folder, env=variables).check()

        generator = random.Random(1)
        a, b = ([generator.randint(-7, 7) for _ in range(16 * 64)] for _ in "ab")
        c = [
            sum(a[i * 64 + k] * b[j * 64 + k] for k in range(64))
            for i in range(16)
            for j in range(16)
        ]
        for name in names:
            with self.subTest(name):
                arch, type = name.split(":")
                chip, code = Chip.named(arch), (self.folder / name).read_bytes()
                text = code.decode() if chip.is_nvidia else tools.objdump(code, "-d")
                self.assertRegex(text, r"mma\.sync|v_mfma|v_wmma")
                buffers = [
                    buffer(type, a),
                    buffer(type, b),
                    output("i" if type == "i8" else "f", c),
                ]
                arguments = [*buffers, Value("Q", [0]), Value("Q", [0])]
                case = Case(
                    name, "", "", arguments, (chip.wave_size, 1, 1), dynamic_shared_bytes=16384
                )
                ran = runner.run(code, DESCRIPTION, case)
                self.assertEqual(case.problems(ran.buffers, ran.printed, ran.trapped), [])


if __name__ == "__main__":
    junit.main()
