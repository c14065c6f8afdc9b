"""Conversions from every type of number to every other."""

import functools
import math

from tests.ir import arithmetic, float_cases, layout
from tests.ir.datatypes import (
    BF16,
    F16,
    F32,
    F64,
    FLOATS,
    I1,
    I8,
    I16,
    I32,
    I64,
    I128,
    INTEGERS,
    Scalar,
    Type,
    Vector,
)
from tests.ir.probe import Program, Table, cycled

_ROWS = 96


def _integers(type: Scalar) -> list[float]:
    top = type.bits - 1
    values = [0, 1, 2, 255, 65519, 65520, (1 << top) - 1, 1 << top, layout.sample(type, 1)]
    for precision in arithmetic.PRECISION.values():
        for exponent in [top, top - 1]:
            if exponent > precision:
                # Rounding in two steps takes the number just above a tie for the tie.
                half = 1 << (exponent - precision)
                values += [
                    (1 << exponent) + extra for extra in [half, half + 1, 3 * half - 1, 3 * half]
                ]
    return [arithmetic.unsigned(type, sign * each) for each in values for sign in [1, -1]]


def _floats(type: Scalar) -> list[float]:
    epsilon = arithmetic.epsilon(type)
    values = [*float_cases.edges(type), -0.99, 100.7, -100.7, 65519.0, 65520.0, 1e30, -1e30]
    for bits in [each.bits for each in INTEGERS]:
        for limit in [2.0 ** (bits - 1), -(2.0 ** (bits - 1)), 2.0**bits]:
            values += [limit, limit * (1 - epsilon / 2), limit * (1 + epsilon)]
    for narrow in [F16, BF16, F32]:
        half = arithmetic.epsilon(narrow) / 2
        vanishing = arithmetic.least_normal(narrow) * half
        values += [1 + half, 1 + half + epsilon, 1 + 3 * half - epsilon, 1 + 3 * half]
        values += [vanishing, vanishing * (1 + epsilon), arithmetic.largest(narrow) * (1 + half)]
    return [arithmetic.rounded(type, each) for each in values]


def _from_integer(source: Scalar, target: Scalar, sign: str, value: int) -> float:
    number = (arithmetic.signed if sign == "s" else arithmetic.unsigned)(source, value)
    return (arithmetic.rounded if target.is_float else arithmetic.unsigned)(target, number)


def _saturated(target: Scalar, sign: str, value: float) -> int:
    least = -(1 << (target.bits - 1)) if sign == "s" else 0
    most = least + (1 << target.bits) - 1
    return 0 if math.isnan(value) else int(min(max(value, least), most))


def _add_conversions(program: Program, source: Scalar, lanes: int) -> None:
    values = _floats(source) if source.is_float else _integers(source)
    assert len(values) <= _ROWS
    with program.probe(f"from_{source}_by_{lanes}", _ROWS // lanes) as k:
        table = Table(k, lanes)
        x = table.column(source, cycled(values, _ROWS))
        for target in [I1, *INTEGERS, *FLOATS]:
            if target == source or (target == I128 and lanes > 1):
                continue
            type = table.shaped(target)
            if source.is_float and target.is_float:
                table.check("convert", functools.partial(arithmetic.rounded, target), x, type=type)
            elif not source.is_float:
                for sign in "su":
                    model = functools.partial(_from_integer, source, target, sign)
                    table.check(f"convert_{sign}", model, x, type=type)
            elif target != I1:
                for sign in "su":
                    saturate = functools.partial(_saturated, target, sign)
                    table.check(f"convert_{sign}", saturate, x, type=type)


_BITCASTS: list[tuple[Type, Type]] = [
    (F16, I16),
    (BF16, I16),
    (F32, I32),
    (F64, I64),
    (Vector(I8, 4), I32),
    (Vector(F16, 4), Vector(I32, 2)),
    (Vector(BF16, 2), Vector(I8, 4)),
    (Vector(F32, 4), I128),
    (Vector(F64, 2), Vector(I16, 8)),
]


def _add_bitcasts(program: Program) -> None:
    def as_integers(source: Type, target: Type, thread: int) -> int | list[int]:
        content = layout.encode(source, layout.sample(source, thread))
        step = layout.size(target.element if isinstance(target, Vector) else target)
        found = [
            int.from_bytes(content[i : i + step], "little") for i in range(0, len(content), step)
        ]
        return found if isinstance(target, Vector) else found[0]

    with program.probe("bitcast", 4) as k:
        for source, target in _BITCASTS:
            value = functools.partial(layout.sample, source)
            bits = functools.partial(as_integers, source, target)
            k.expect(
                f"bitcast {source} to", k.op("bitcast", k.given(source, value), type=target), bits
            )
            k.expect(
                f"bitcast {target} to", k.op("bitcast", k.given(target, bits), type=source), value
            )


def program() -> Program:
    result = Program("conversions")
    for source in [I1, *INTEGERS, *FLOATS]:
        for lanes in [1] if source == I128 else [1, 2]:
            _add_conversions(result, source, lanes)
    _add_bitcasts(result)
    return result
