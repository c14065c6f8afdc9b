"""Products of matrices in each type that a chip has, and copies to shared memory."""

import functools
import itertools
import random
from typing import Any

from tests.gpu.chip import Chip
from tests.ir import byte_floats, layout
from tests.ir.builder import Value
from tests.ir.datatypes import BF16, F16, F32, I8, I32, I64, I128, SHARED, Array, Matrix, Vector
from tests.ir.probe import Probe, Program

INTEGERS = ["signed", "unsigned"]
OCP = ["e4m3", "e5m2"]
FNUZ = ["e4m3_fnuz", "e5m2_fnuz"]

# The elements of one group may be multiplied with each other.
_GROUPS = {
    "sm_75": [["f16"], INTEGERS],
    "sm_80": [["f16"], ["bf16"], INTEGERS],
    "gfx908": [["f16"], ["bf16"], ["signed"]],
    "gfx90a": [["f16"], ["bf16"], ["signed"]],
    "gfx942": [["f16"], ["bf16"], ["signed"], FNUZ],
    "gfx950": [["f16"], ["bf16"], ["signed"], OCP],
    "gfx1030": [],
    "gfx1100": [["f16"], ["bf16"], INTEGERS],
}
_GROUPS |= dict.fromkeys(["sm_86", "sm_87"], _GROUPS["sm_80"])

Numbers = list[list[int]]


def groups(chip: Chip) -> list[list[str]]:
    return _GROUPS.get(chip.arch, [["f16"], ["bf16"], INTEGERS, OCP])


def factor(role: str, kind: str, rows: int, columns: int) -> Matrix:
    if kind in ("f16", "bf16"):
        return Matrix(role, F16 if kind == "f16" else BF16, rows, columns)
    return Matrix(role, I8, rows, columns, kind)


def _numbers(type: Matrix, generator: random.Random) -> Numbers:
    """Each float holds these exactly, and f32 the sums of their products."""
    low, high = {"signed": (-128, 127), "unsigned": (0, 255)}.get(type.encoding, (-7, 7))
    return [[generator.randint(low, high) for _ in range(type.columns)] for _ in range(type.rows)]


class _Memory:
    """One way for matrices to lie in memory."""

    def __init__(self, k: Probe, by_columns: bool, is_aligned: bool, is_shared: bool) -> None:
        self._k, self._by_columns, self._is_shared = k, by_columns, is_shared
        self._gap = 16 if is_aligned else 3
        self._fields: dict[str, Any] = {"column_major": by_columns}
        if is_aligned:
            self._fields["access"] = {"alignment_bytes": 16}

    def _image(self, type: Matrix, numbers: Numbers) -> tuple[Array, list[Any], Value]:
        """The memory's type and content, with ones between the lines, and the stride."""
        lines = list(zip(*numbers, strict=True)) if self._by_columns else numbers
        flat: list[Any] = [each for line in lines for each in [*line, *[1] * self._gap]]
        if type.encoding in byte_floats.FORMATS:
            codes = {each: byte_floats.encode(type.encoding, each) for each in set(flat)}
            flat = [codes[each] for each in flat]
        elif type.element.is_float:
            flat = [float(each) for each in flat]
        count = 16 // layout.size(type.element)
        pieces = [flat[i : i + count] for i in range(0, len(flat), count)]
        stride = self._k.given(I32, len(lines[0]) + self._gap)
        return Array(Vector(type.element, count), len(pieces)), pieces, stride

    def load(self, type: Matrix, numbers: Numbers) -> Value:
        k = self._k
        whole, content, stride = self._image(type, numbers)
        address = k.common_operand(whole, content)
        if self._is_shared:
            name = f"copy{len(k.module.message.globals)}"
            shared = k.module.variable(name, SHARED, whole)
            with k.when(k.op("eq", k.thread, k.i32(0))):
                with k.loop(k.given(I32, whole.length)) as i:
                    ends = [k.element(whole.element, each, i) for each in (shared, address)]
                    k.do("copy_start", *ends, type=whole.element)
                k.do("copy_commit")
                k.do("copy_wait")
            k.do("barrier")
            address = shared
        return k.op("matrix_load", address, stride, type=type, **self._fields)

    def expect(self, label: str, matrix: Value, numbers: Numbers) -> None:
        assert isinstance(matrix.type, Matrix)
        whole, content, stride = self._image(matrix.type, numbers)
        _, before, _ = self._image(matrix.type, [[0] * len(row) for row in numbers])
        address = self._k.common_slot(label, whole, content, before)
        self._k.do("matrix_store", address, matrix, stride, **self._fields)


def _add_product(k: Probe, kinds: tuple[str, str], shape: tuple[int, int, int], way: int) -> None:
    m, n, depth = shape
    sums = Matrix("accumulator", I32 if kinds[0] in INTEGERS else F32, m, n)
    types = [factor("a", kinds[0], m, depth), factor("b", kinds[1], depth, n), sums]
    generator = random.Random(way)
    a, b, c = (_numbers(each, generator) for each in types)
    memories = [_Memory(k, bool(way >> i & 1), way & 6 != 6, bool(way & 8)) for i in (0, 1, 0, 1)]
    product = k.op("matrix_multiply", *map(_Memory.load, memories, types, [a, b, c]))
    wanted = [
        [c[i][j] + sum(a[i][x] * b[x][j] for x in range(depth)) for j in range(n)] for i in range(m)
    ]
    memories[3].expect("product", product, wanted)


def _add_values(program: Program, wave: int) -> None:
    generator = random.Random(1)
    sums = Matrix("accumulator", F32, 32, 16)
    x, y = _numbers(sums, generator), _numbers(sums, generator)
    twice = program.module.function("twice", sums, result=sums, no_inline=True)
    twice.ret(twice.op("add", twice.parameters[0], twice.parameters[0]))
    with program.probe("as_values", (wave // 4, 2, 2)) as k:
        memory = _Memory(k, by_columns=False, is_aligned=True, is_shared=False)
        slots = k.op("allocate", type=Array(sums, 2))
        k.store(k.element(sums, slots, 0), k.constant(sums))
        k.store(k.element(sums, slots, 1), k.call(twice, memory.load(sums, x)))
        chosen = k.load(sums, k.element(sums, slots, k.given(I32, 1)))
        scaled = k.op(
            "fma", chosen, k.op("build", k.given(F32, 3.0), type=sums), memory.load(sums, y)
        )
        result = k.op("max", scaled, k.constant(sums))
        wanted = [
            [max(6 * p + q, 0) for p, q in zip(*rows, strict=True)]
            for rows in zip(x, y, strict=True)
        ]
        for op, element in [("convert", F32), ("convert", F16), ("convert_s", I8)]:
            narrow = k.op(op, result, type=Matrix("accumulator", element, 32, 16))
            memory.expect(f"as {element}", narrow, wanted)
        for role in "ab":
            type = factor(role, "f16", 32, 16)
            transposed = _Memory(k, by_columns=True, is_aligned=False, is_shared=False)
            transposed.expect(f"{role} transposed", memory.load(type, x), x)


def _add_copies(program: Program) -> None:
    types = [I8, F16, I32, I64, I128, Array(I32, 7), Array(Vector(F32, 4), 3), Array(I8, 23)]
    with program.probe("copies", 5) as k:
        places = []
        for i, type in enumerate(types):
            size = layout.round_up(layout.size(type), 16)
            shared = k.module.variable(f"arrived{i}", SHARED, Array(I128, 5 * size // 16))
            places.append(k.element(Array(I8, size), shared, k.thread))
            if i + 1 < len(types):
                source = k.operand_address(type, functools.partial(layout.sample, type))
                k.do("copy_start", places[-1], source, type=type)
            else:
                source = k.common_operand(Vector(I8, 32), list(range(32)))
                k.do("copy_start", places[-1], source, type=type, access={"alignment_bytes": 16})
            k.do("copy_commit")
        for i, (type, place) in enumerate(zip(types, places, strict=True)):
            k.do("copy_wait", pending_groups=len(types) - 1 - i)
            wanted = functools.partial(layout.sample, type) if i + 1 < len(types) else range(23)
            k.expect("copied", k.load(type, place), wanted)


@functools.cache
def program(chip: Chip) -> Program:
    result = Program("matrices")
    _add_values(result, chip.wave_size)
    _add_copies(result)
    shapes = [(16, 16, 16), (32, 16, 32), (16, 32, 48), (32, 48, 64)]
    for group in groups(chip):
        pairs = itertools.cycle(itertools.product(group, repeat=2))
        for number, way in enumerate([0, 3, 6, 8, 9, 10, 11, 14]):
            kinds, shape = next(pairs), shapes[(number + number // 4) % 4]
            name = f"{'_by_'.join(kinds)}_{'x'.join(map(str, shape))}_way{way}"
            with result.probe(name, chip.wave_size) as k:
                _add_product(k, kinds, shape, way)
    return result
