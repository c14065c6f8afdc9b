"""Vectors, arrays and structs as values: constants, building, taking apart and reducing."""

import functools
import math
from typing import Any

from tests.ir import arithmetic, float_cases, integer_cases, layout
from tests.ir.builder import UNDEFINED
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
    Array,
    Scalar,
    Struct,
    Type,
    Vector,
    parts,
)
from tests.ir.probe import Either, Probe, Program

WIDE = Struct("wide", (I8, I128))
INNER = Struct("inner", (I16, F64, I1))
NESTED = Struct("nested", (I8, Array(INNER, 2), Vector(F32, 3), BF16, WIDE, Vector(I8, 2)))

_INDICES = [0, 1, 2, 3, 4, 7, 256, 2**31 - 1]


def _replaced(items: list[Any], index: int, item: Any) -> list[Any]:
    return [item if i == index else each for i, each in enumerate(items)]


def _check_fixed_positions(k: Probe, type: Type) -> None:
    whole, other = layout.sample(type, 1), layout.sample(type, 2)
    value = k.given(type, whole)
    pieces = [k.given(part, each) for part, each in zip(parts(type), other, strict=True)]
    k.expect("build", k.op("build", *pieces, type=type), other)
    last = len(pieces) - 1
    k.expect(f"extract from {type}", k.op("extract", value, indices=[last]), whole[last])
    k.expect("insert", k.op("insert", value, pieces[1], indices=[1]), _replaced(whole, 1, other[1]))
    for chosen in [0, 1]:
        result = k.op("select", k.given(I1, chosen), value, k.given(type, other))
        k.expect("select", result, whole if chosen else other)


def _check_vector(k: Probe, type: Vector) -> None:
    a, b, item = layout.sample(type, 3), layout.sample(type, 4), layout.sample(type.element, 6)
    x, y, index = k.given(type, a), k.given(type, b), k.given(I32, _INDICES.__getitem__)
    k.expect(f"extract from {type}", k.op("extract", x, index), lambda t: a[_INDICES[t] % len(a)])
    inserted = k.op("insert", x, k.given(type.element, item), index)
    k.expect("insert at an index", inserted, lambda t: _replaced(a, _INDICES[t] % len(a), item))
    for indices in [[2 * len(a) - 1, 0], [1, len(a), 1, 0, len(a) + 1]]:
        if len(indices) * type.element.bits <= 256:
            wanted = [(a + b)[i] for i in indices]
            k.expect(f"shuffle {type}", k.op("shuffle", x, y, indices=indices), wanted)


def _check_reductions(k: Probe, type: Vector) -> None:
    element = type.element
    rows = [layout.sample(type, t) for t in range(len(_INDICES))]
    if element.is_float:
        models = float_cases.binary_models(element)
        combines = ["add", "mul", "min", "max"]
        # Only the order of the elements loses the 1.
        big = 4 / arithmetic.epsilon(element)
        rows[0] = [big, 1.0, -big, 0.5][: type.length]
        rows[1][0] = rows[2][-1] = math.nan
    else:
        models = integer_cases.binary_models(element)
        combines = ["and", "or", "xor"]
        combines += ["add", "mul", "min_s", "min_u", "max_s", "max_u"] if element != I1 else []

    def reduced(combine: str, thread: int) -> Any:
        total, *rest = rows[thread]
        for each in rest:
            total = models[combine](total, each)
            total = total.first if isinstance(total, Either) else total
        return total

    x = k.given(type, rows.__getitem__)
    for combine in combines:
        result = k.op("reduce", x, combine=combine)
        k.expect(f"reduce {type} by {combine}", result, functools.partial(reduced, combine))


def _check_constants(k: Probe) -> None:
    def zero(type: Type) -> Any:
        if isinstance(type, Scalar):
            return 0.0 if type.is_float else 0
        return [zero(part) for part in parts(type)]

    types: list[Type] = [I1, *INTEGERS, *FLOATS, Vector(F16, 3), Vector(I1, 4), NESTED]
    for type in types:
        k.expect("constant", k.constant(type, layout.sample(type, 8)), layout.sample(type, 8))
        k.expect("empty constant", k.constant(type), zero(type))
    for integer in INTEGERS:
        k.expect("negative constant", k.constant(integer, -128), -128)
    for real in FLOATS:
        # Just above a tie, which rounding through f32 would lose.
        for number in [0.1, 1e300, 1 + arithmetic.epsilon(real) / 2 + 2.0**-52]:
            k.expect("rounded constant", k.constant(real, number), arithmetic.rounded(real, number))
        k.expect("bits", k.constant(real, hex(arithmetic.to_bits(real, -2.5))), -2.5)
    packed: list[Type] = [Array(I16, 3), Array(I128, 2), Array(BF16, 3), Vector(F64, 2)]
    for type in packed:
        value = layout.sample(type, 9)
        k.expect("data", k.constant(type, layout.encode(type, value)), value)
    partly = k.op("insert", k.constant(WIDE, UNDEFINED), k.given(I128, -5), indices=[1])
    k.expect("inserted into undefined", k.op("extract", partly, indices=[1]), -5)
    some = k.constant(I32, UNDEFINED)
    k.expect("undefined is one value", k.op("xor", some, some), 0)


def program() -> Program:
    result = Program("aggregates")
    for element in [I1, I8, I16, I32, I64, *FLOATS]:
        with result.probe(f"vectors_of_{element}", len(_INDICES)) as k:
            for length in [3, 4]:
                _check_fixed_positions(k, Vector(element, length))
                _check_vector(k, Vector(element, length))
                _check_reductions(k, Vector(element, length))
    with result.probe("structs_and_arrays") as k:
        types: list[Type] = [WIDE, NESTED, Array(I16, 3), Array(WIDE, 2)]
        for type in types:
            _check_fixed_positions(k, type)
        whole = layout.sample(NESTED, 1)
        value = k.given(NESTED, whole)
        k.expect("extract by path", k.op("extract", value, indices=[1, 1, 1]), whole[1][1][1])
        k.expect("extract into a vector", k.op("extract", value, indices=[2, 2]), whole[2][2])
        changed = k.op("insert", value, k.given(F32, 0.25), indices=[2, 1])
        changed = k.op("insert", changed, k.given(I16, 77), indices=[1, 0, 0])
        wanted = layout.sample(NESTED, 1)
        wanted[2][1], wanted[1][0][0] = 0.25, 77
        k.expect("insert by path", changed, wanted)
    with result.probe("constants") as k:
        _check_constants(k)
    return result
