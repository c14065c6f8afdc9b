"""Integer arithmetic, bit operations and comparisons, on every pair of edge values."""

import functools
import operator
from collections.abc import Callable
from typing import Any

from tests.ir import arithmetic, layout
from tests.ir.datatypes import I1, I32, I64, I128, INTEGERS, Scalar
from tests.ir.probe import Program, Table, cycled, pairs

Model = Callable[..., Any]

_ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
_LOGIC = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}


def _edges(type: Scalar) -> list[int]:
    bits, least = type.bits, -(1 << (type.bits - 1))
    mixed = [layout.sample(type, 0), layout.sample(type, 5) >> (bits // 3)]
    return [0, 1, -1, -7, 3, least, ~least, bits - 1, bits, bits + 5, *mixed]


def _reading(type: Scalar, sign: str) -> Callable[[int], int]:
    return functools.partial(arithmetic.signed if sign == "s" else arithmetic.unsigned, type)


def _on(read: Callable[[int], int], model: Model) -> Model:
    return lambda *operands: model(*map(read, operands))


def _comparisons(type: Scalar) -> dict[str, Model]:
    equality = {"eq": operator.eq, "ne": operator.ne}
    return {op: _on(_reading(type, "u"), model) for op, model in equality.items()} | {
        f"{op}_{sign}": _on(_reading(type, sign), model)
        for op, model in _ORDERS.items()
        for sign in "su"
    }


def _quotient(a: int, b: int) -> int:
    if b == 0:
        return a
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def binary_models(type: Scalar) -> dict[str, Model]:
    with_sign: dict[str, Model] = {
        "div": _quotient,
        "rem": lambda a, b: a - (b or 1) * _quotient(a, b),
        "min": min,
        "max": max,
        "shr": lambda a, b: a >> b % type.bits,
    }
    if type != I128:
        with_sign["mul_high"] = lambda a, b: a * b >> type.bits
        with_sign["mul_wide"] = operator.mul
    return {
        "add": operator.add,
        "sub": operator.sub,
        "mul": operator.mul,
        "shl": lambda a, b: a << b % type.bits,
        **_LOGIC,
        **_comparisons(type),
        **{
            f"{op}_{sign}": _on(_reading(type, sign), model)
            for op, model in with_sign.items()
            for sign in "su"
        },
    }


def _unary_models(type: Scalar) -> dict[str, Model]:
    def digits(a: int) -> str:
        return f"{arithmetic.unsigned(type, a):0{type.bits}b}"

    return {
        "neg": operator.neg,
        "not": operator.invert,
        "abs": _on(_reading(type, "s"), abs),
        "count_ones": lambda a: digits(a).count("1"),
        "count_leading_zeros": lambda a: type.bits - len(digits(a).lstrip("0")),
        "count_trailing_zeros": lambda a: type.bits - len(digits(a).rstrip("0")),
        "reverse_bits": lambda a: int(digits(a)[::-1], 2),
    }


def _check_bit_fields(table: Table, type: Scalar) -> None:
    bits, read = type.bits, _reading(type, "u")

    def field(offset: int, width: int) -> tuple[int, int]:
        return offset % bits, min(read(width), bits - offset % bits)

    def extract(sign: str, value: int, offset: int, width: int) -> int:
        start, length = field(offset, width)
        return _reading(Scalar("i", length), sign)(value >> start) if length else 0

    def insert(base: int, value: int, offset: int, width: int) -> int:
        start, length = field(offset, width)
        mask = ((1 << length) - 1) << start
        return base & ~mask | value << start & mask

    def joined(high: int, low: int) -> int:
        return read(high) << bits | read(low)

    amounts = [0, 1, 3, bits // 2, bits - 3, bits - 1, bits, bits + 1, 2 * bits + 2, -1, -2, 5]
    offset, width = (table.column(type, each) for each in pairs(amounts))
    a, b = (table.column(type, [layout.sample(type, s + i) for i in range(144)]) for s in [0, 999])
    for sign in "su":
        table.check(f"extract_bits_{sign}", functools.partial(extract, sign), a, offset, width)
    table.check("insert_bits", insert, a, b, offset, width)
    table.check("funnel_shl", lambda x, y, n: joined(x, y) << n % bits >> bits, a, b, offset)
    table.check("funnel_shr", lambda x, y, n: joined(x, y) >> n % bits, a, b, offset)


def _permuted(low: int, high: int, selector: int) -> int:
    source = (high << 32 | low).to_bytes(8, "little")
    return int.from_bytes(bytes(source[selector >> 4 * i & 7] for i in range(4)), "little")


def _add_arithmetic(program: Program, type: Scalar, lanes: int) -> None:
    with program.probe(f"{type}_by_{lanes}", 144 // lanes) as k:
        table = Table(k, lanes)
        a, b = (table.column(type, each) for each in pairs(_edges(type)))
        for op, model in binary_models(type).items():
            if not (op.startswith("mul_wide") and type == I64 and lanes > 1):
                table.check(op, model, a, b)
        for op, model in _unary_models(type).items():
            table.check(op, model, b)
        condition = table.column(I1, cycled([0, 1, 1, 0, 1], 144))
        table.check("select", lambda c, x, y: x if c else y, condition, a, b)
        small = table.column(type, cycled(range(-11, 12), 144))
        other = table.column(type, cycled(range(-9, 10), 144))
        for op in ["add", "sub", "mul"]:
            table.check(op, binary_models(type)[op], small, other, no_overflow=True)
        _check_bit_fields(table, type)


def program() -> Program:
    result = Program("integers")
    for type in INTEGERS:
        for lanes in [1] if type == I128 else [1, 2 if type.bits >= 32 else 4]:
            _add_arithmetic(result, type, lanes)
    for lanes in [1, 4]:
        with result.probe(f"i1_by_{lanes}", 4 // lanes) as k:
            table = Table(k, lanes)
            a, b = (table.column(I1, each) for each in pairs([0, 1]))
            for op, model in (_LOGIC | _comparisons(I1)).items():
                table.check(op, model, a, b)
            table.check("not", operator.not_, a)
    with result.probe("permute_bytes", 64) as k:
        table = Table(k, 1)
        columns = [[layout.sample(I32, 100 * c + i) for i in range(64)] for c in range(3)]
        table.check("permute_bytes", _permuted, *(table.column(I32, each) for each in columns))
    return result
