"""Launches of the kernels in examples/. Expected values come from Python, never from a compiler."""

import contextlib
import dataclasses
import io
import itertools
import math
import random
import runpy
from pathlib import Path
from unittest import mock

from tests.gpu import porting
from tests.gpu.case import Buffer, Case, Value, output
from tests.gpu.chip import Chip
from tests.support.install import REPOSITORY

# Those in Kiln IR.
EXAMPLES = ("saxpy", "reduction", "scan", "histogram", "matmul", "softmax", "tensor_matmul")


def module(example: str) -> str:
    return f"examples/{example}.txtpb"


def _case(
    example: str,
    sizes: list[int],
    arguments: list[Value | Buffer],
    block: tuple[int, int],
    grid: tuple[int, int],
) -> Case:
    """`sizes` are the kernel's first arguments."""
    name = f"example {example} {'x'.join(map(str, sizes))} in blocks of {math.prod(block)}"
    values: list[Value | Buffer] = [Value("i", [size]) for size in sizes]
    return Case(name, module(example), example, values + arguments, (*block, 1), (*grid, 1))


def _integers(count: int, low: int, high: int) -> list[int]:
    generator = random.Random(count)
    return [generator.randint(low, high) for _ in range(count)]


def _saxpy(n: int, threads: int) -> Case:
    blocks = math.ceil(n / threads)
    # Every product and sum is exact. The threads past n must do nothing.
    x = [i * 0.25 for i in range(blocks * threads)]
    y = [100.0 - i for i in range(blocks * threads)]
    expected = [2.5 * x[i] + y[i] for i in range(n)] + y[n:]
    buffers = [Buffer("f", x), Buffer("f", y, expected)]
    return _case("saxpy", [n], [Value("f", [2.5]), *buffers], (threads, 1), (blocks, 1))


def _reduction(n: int, threads: int, blocks: int) -> Case:
    # Small whole numbers, whose sum is exact in any order. Those past n must not count.
    x = _integers(n + 10, 1, 99)
    total = Buffer("f", [0.5], [0.5 + sum(x[:n])])
    return _case("reduction", [n], [Buffer("f", x), total], (threads, 1), (blocks, 1))


def _scan(n: int, threads: int) -> Case:
    blocks = math.ceil(n / threads)
    x = _integers(blocks * threads, -1000, 1000)
    slices = [x[first : first + threads] for first in range(0, n, threads)]
    sums = [each for part in slices for each in itertools.accumulate(part)]
    y = Buffer("i", [-77] * len(x), sums[:n] + [-77] * (len(x) - n))
    return _case("scan", [n], [Buffer("i", x), y], (threads, 1), (blocks, 1))


def _histogram(x: list[int], blocks: int) -> Case:
    n = len(x) - 3
    bins = Buffer("i", [7] * 256, [7 + x[:n].count(byte) for byte in range(256)])
    return _case("histogram", [n], [Buffer("B", x), bins], (256, 1), (blocks, 1))


def _matmul(m: int, n: int, k: int) -> Case:
    a, b = _integers(m * k, -9, 9), _integers(k * n, -7, 7)
    c = [
        float(sum(a[row * k + i] * b[i * n + column] for i in range(k)))
        for row in range(m)
        for column in range(n)
    ]
    grid = (math.ceil(n / 16), math.ceil(m / 16))
    return _case(
        "matmul", [m, n, k], [Buffer("f", a), Buffer("f", b), output("f", c)], (16, 16), grid
    )


def tensor_matmul(m: int, n: int, k: int, wave_size: int) -> Case:
    a, b = _integers(m * k, -9, 9), _integers(k * n, -7, 7)
    c = [
        float(sum(a[row * k + i] * b[column * k + i] for i in range(k)))
        for row in range(m)
        for column in range(n)
    ]
    buffers: list[Value | Buffer] = [Buffer("e", a), Buffer("e", b), output("f", c)]
    return _case("tensor_matmul", [n, k], buffers, (4 * wave_size, 1), (n // 64, m // 64))


def _softmax(n: int, threads: int) -> Case:
    # exp overflows in the second row and underflows in the third, unless the maximum is right.
    noise = [each / 64 for each in _integers(n, -512, 512)]
    rows = [[offset + each for each in noise] for offset in (0, 1000, -1000)]
    rows.append([500.0 if i == n - 1 else 0.0 for i in range(n)])
    expected = []
    for row in rows:
        largest = max(row)
        powers = [math.exp(each - largest) for each in row]
        total = math.fsum(powers)
        expected += [power / total for power in powers]
    x = Buffer("f", [each for row in rows for each in row])
    y = output("f", expected, relative_tolerance=2e-6, absolute_tolerance=1e-30)
    return _case("softmax", [n], [x, y], (threads, 1), (len(rows), 1))


def _launch(
    file: str, kernel: str, arguments: list[Value | Buffer], block: tuple[int, int], blocks: int
) -> Case:
    return Case(
        f"example {file}", f"examples/{file}", kernel, arguments, (*block, 1), (blocks, 1, 1)
    )


def _as(file: str, case: Case) -> Case:
    """The same launch of the kernel in another language."""
    return dataclasses.replace(case, name=f"example {file}", module=f"examples/{file}")


def _memref(buffer: Value | Buffer, *sizes: int) -> list[Value | Buffer]:
    """A dense one, as docs/mlir.md passes it. Only a deallocation would use the first pointer."""
    strides = [math.prod(sizes[i + 1 :]) for i in range(len(sizes))]
    return [Value("q", [0]), buffer, *(Value("q", [each]) for each in [0, *sizes, *strides])]


def _saxpy_in_mlir() -> Case:
    _, a, x, y = _saxpy(100, 64).arguments
    return _launch("saxpy.mlir", "saxpy", [a, *_memref(x, 100), *_memref(y, 100)], (64, 1), 2)


def _softmax_in_mlir() -> Case:
    _, x, y = _softmax(1024, 256).arguments
    arguments = [*_memref(x, 4, 1024), *_memref(y, 4, 1024)]
    return _launch("softmax.mlir", "softmax", arguments, (256, 1), 4)


def _matmul_in_mlir() -> Case:
    """Two of the 1,024 tiles. The rows of A and C that they do not need are left out."""
    size, rows, columns = 512, 16, 32
    a, b = _integers(rows * size, -9, 9), _integers(4099, -7, 7) * 64
    c = [
        sum(a[row * size + i] * b[i * size + column] for i in range(size))
        if column < columns
        else -77
        for row in range(rows)
        for column in range(size)
    ]
    matrices = [Buffer("f", a), Buffer("f", b), output("f", c)]
    arguments = [field for each in matrices for field in _memref(each, size, size)]
    return _launch("matmul.mlir", "matmul", arguments, (16, 16), columns // 16)


def _gelu() -> Case:
    x = [each / 16 for each in range(-50, 78)]
    expected = [each / 2 * (1 + math.erf(each / math.sqrt(2))) for each in x[:100]] + [-77] * 28
    y = output("f", expected, relative_tolerance=4e-7, absolute_tolerance=2e-7)
    return _launch("gelu.hip", "gelu", [Buffer("f", x), y, Value("i", [100])], (64, 1), 2)


def _normalize() -> Case:
    x = [each / 64 for each in _integers(4 * 128, -64, 64)]
    lengths = [math.hypot(*x[4 * i : 4 * i + 4]) for i in range(100)]
    expected = [x[i] / lengths[i // 4] for i in range(400)] + x[400:]
    longer = Buffer("i", [7], [7 + sum(each > 1 for each in lengths)])
    arguments = [Buffer("f", x, expected, relative_tolerance=6e-7), longer, Value("i", [100])]
    return _launch("normalize.cl", "normalize_all", arguments, (64, 1), 2)


def _reduction_in_cuda() -> Case:
    n, x, total = _reduction(700, 256, 3).arguments
    return _launch("reduction.cu", "reduction", [x, total, n], (256, 1), 3)


def _scale() -> Case:
    x = Buffer("f", list(range(128)), [1.5 * i for i in range(100)] + list(range(100, 128)))
    return _launch("scale.ptx", "scale", [x, Value("f", [1.5]), Value("i", [100])], (64, 1), 2)


def _fill(project: str) -> Case:
    out = Buffer("i", list(range(8)), [0x1234 + i for i in range(8)])
    return _launch(f"{project}/fill.cu", "fill", [out], (8, 1), 1)


def launches(wave_size: int = 32) -> list[Case]:
    """Each names its file in examples/."""
    return [
        _saxpy(1000, 256),
        _saxpy(5, 7),
        _reduction(5000, 256, 3),
        _reduction(40, 256, 2),
        _scan(700, 256),
        _scan(1500, 1024),
        _scan(70, 64),
        _histogram(_integers(5003, 0, 255), 3),
        _histogram([200] * 603, 4),
        _matmul(37, 21, 50),
        _matmul(16, 32, 16),
        tensor_matmul(128, 192, 96, wave_size),
        _as("tensor_matmul.py", tensor_matmul(64, 128, 64, wave_size)),
        _softmax(1000, 256),
        _softmax(1100, 1024),
        _softmax(5, 192),
        _as("saxpy.ll", _saxpy(1000, 256)),
        _as("saxpy.py", _saxpy(1000, 256)),
        _saxpy_in_mlir(),
        _softmax_in_mlir(),
        _matmul_in_mlir(),
        _gelu(),
        _normalize(),
        _reduction_in_cuda(),
        _scale(),
        _fill("bazel"),
        _fill("cmake"),
    ]


def _built_by_script(case: Case, folder: Path) -> Case:
    # The script would also compile it, which tests/python has it do.
    with mock.patch("kiln.compile") as compile_, contextlib.redirect_stdout(io.StringIO()):
        runpy.run_path(str(REPOSITORY / case.module))
    path = folder / f"{case.kernel}.binpb"
    path.write_bytes(compile_.call_args.args[0].message.SerializeToString())
    return dataclasses.replace(case, module=str(path))


def cases(chip: Chip, folder: Path) -> list[Case]:
    found = []
    for case in launches(chip.wave_size):
        if case.module.endswith(".py"):
            found.append(_built_by_script(case, folder))
        elif case.module.endswith(".ll"):
            found.append(porting.for_chip(case, chip, folder))
        elif chip.is_nvidia or not case.module.endswith(".ptx"):
            found.append(case)
    return found
