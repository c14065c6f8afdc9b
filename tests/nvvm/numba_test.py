"""What numba-cuda makes of tests/nvvm/numba_kernels.py, compiled by Kiln and run."""

import json
import math
import struct
import tempfile
from pathlib import Path

from tests.e2e.harness import KilnTest
from tests.gpu.case import Buffer, Case, Value
from tests.interpreter import runner
from tests.support import junit, process, tools
from tests.support.install import REPOSITORY

LANES = range(32)
FLAGS = {"plain": [], "lines": ["--line-info"], "debug": ["-g", "-O0"]}


def array(element, initial, expected=None, shape=None, **tolerances):
    """Numba's parameters for it: two unused pointers, the sizes, the data, shape and strides."""
    size, shape = struct.calcsize(element), shape or [len(initial)]
    strides = [size * math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    before, after = (
        [Value("q", [number]) for number in numbers]
        for numbers in [[0, 0, len(initial), size], shape + strides]
    )
    return [*before, Buffer(element, initial, expected, **tolerances), *after]


def table(element, rows, given=0, **tolerances):
    """An array of two dimensions, which starts with only the first `given` of its `rows`."""
    expected, width = [each for row in rows for each in row], len(rows[0])
    initial = expected[: given * width] + [77] * (len(expected) - given * width)
    return array(element, initial, expected, [len(rows), width], **tolerances)


class NumbaTest(KilnTest):
    @classmethod
    def setUpClass(cls):
        cls.modules = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        # Numba asks libNVVM for its version, and NVRTC for its architectures.
        libraries = [tools.libnvvm().parent, tools.cuda_headers() / "lib"]
        env = {
            "PYTHONPATH": str(tools.numba_wheels()),
            "CUDA_HOME": str(tools.libnvvm().parents[1]),
            "LD_LIBRARY_PATH": ":".join(map(str, libraries)),
        }
        command = [tools.system("python3"), "-B", REPOSITORY / "tests/nvvm/numba_kernels.py"]
        process.run(command, cwd=cls.modules, env=env).check()

    def check(self, name, arguments, threads, flags=FLAGS, **more):
        for variant, options in flags.items():
            with self.subTest(variant):
                first, *others = sorted((self.modules / f"{name}-{variant}").glob("*.ll"))
                others += self.folder.glob("*.bc")
                words = [first, *(f"--link={each}" for each in others), *options, "--arch=sm_90"]
                finished = self.kiln("compile", *words, "--emit=asm,binary", "--json").check()
                [kernel] = json.loads(finished.stdout)["results"][0]["kernels"]
                [ptx] = (each.read_bytes() for each in self.folder.glob("*.ptx"))
                case = Case(name, str(first), kernel["name"], arguments, (threads, 1, 1), **more)
                result = runner.run(ptx, kernel, case)
                self.assertEqual(case.problems(result.buffers, result.printed, result.trapped), [])
                self.assertEqual(b".maxntid 64" in ptx, variant == "lines")

    def test_a_loop_over_the_grid(self):
        x = list(range(50))
        arguments = [Value("f", [2]), *array("f", x), *array("f", x, [3 * each for each in x])]
        self.check("saxpy", arguments, 8, grid=(3, 1, 1))

    def test_shuffles(self):
        sources = [
            LANES,
            [3] * 32,
            [i - 2 if i >= 2 else i for i in LANES],
            [i + 5 if i < 27 else i for i in LANES],
            [i ^ 1 for i in LANES],
        ]
        rows = [[100 - 7 * lane for lane in row] for row in sources]
        doubles = [lane + 2**-40 for lane in LANES]
        sums = array("d", doubles, [sum(LANES) + 2**-35] * 32)
        self.check("shuffles", [*table("i", rows, given=1), *sums], 32)

    def test_votes_and_matches(self):
        rows = [
            [sum(1 << lane for lane in LANES[::3])] * 32,
            *[[2] * 32] * 3,
            [0xFF << lane // 8 * 8 for lane in LANES],
            [0xFFFFFFFF] * 32,
            [0xF] * 4 + [77] * 28,
            [lane + 32 for lane in LANES],
        ]
        self.check("votes", table("I", rows), 32)

    def test_barriers_and_each_kind_of_memory(self):
        own = [[2, 3, 5, 7][t % 4] * t for t in range(64)]
        rows = [[own[63 - t] + (t ^ 1) for t in range(64)], [16] * 64, [2] * 64]
        self.check("blocks", table("i", rows), 64, dynamic_shared_bytes=256)

    def test_atomics(self):
        arguments = [
            *array("I", [0] * 7, [21, 2, 3, 6, 7, 9, 8]),
            *array("Q", [0], [2]),
            *array("f", [0, 0, 0], [3.5, -1.75, 6]),
            *array("d", [0, math.nan], [21, -6]),
        ]
        self.check("atomics", arguments, 7)

    def test_math_and_device_functions(self):
        x = [0.25, 1.75, 3.125]
        columns = [
            [
                math.hypot(v, 2),
                math.atan2(2, v),
                math.exp(v) + math.sqrt(v) * math.sin(v),
                v**3 + v // 0.75 + v % 0.75,
                abs(complex(v, 1) * complex(2, v)),
                v * v + 1 + round(v) + min(v, 1) + 32 - t.bit_length(),
                math.sin(v),
                math.cos(v),
            ]
            for t, v in enumerate(x)
        ]
        out = table("d", list(zip(*columns, strict=True)), relative_tolerance=1e-14)
        self.check("functions", [*array("d", x), *out], len(x))

    def test_halves_with_the_source_that_numba_links(self):
        flags = ["--arch=sm_90", "--emit=bitcode", "--relocatable", "--cuda-path"]
        for source in self.modules.glob("halves-plain/*.cu"):
            self.kiln("compile", source, *flags, tools.cuda_headers()).check()
        self.check("halves", array("e", [1.5, -3], [0.75, 12]), 2, {"plain": []})

    def test_printing(self):
        self.check("printing", array("i", [-4]), 1, printed="x is -4 2.500000\n")


if __name__ == "__main__":
    junit.main()
