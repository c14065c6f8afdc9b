"""Launches of the kernels in examples/. Expected values come from Python, never from a compiler."""

import itertools
import math
import random

from tests.gpu.case import Buffer, Case, Value, output

EXAMPLES = ("saxpy", "reduction", "scan", "histogram", "matmul", "softmax")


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


def cases() -> list[Case]:
    """Each is right for waves of 32 and of 64."""
    return [
        _saxpy(1000, 256),
        _saxpy(5, 7),
        _reduction(5000, 256, 3),
        _reduction(3000, 1024, 2),
        _reduction(40, 64, 2),
        _scan(700, 256),
        _scan(1500, 1024),
        _scan(70, 64),
        _histogram(_integers(5003, 0, 255), 3),
        _histogram([200] * 603, 4),
        _matmul(37, 21, 50),
        _matmul(16, 32, 16),
        _softmax(1000, 256),
        _softmax(1100, 1024),
        _softmax(5, 192),
    ]
