"""Conversions to and from the 8-bit floats: every code, and both sides of every tie."""

import functools
import itertools
import math

from tests.ir import arithmetic, byte_floats
from tests.ir.datatypes import F32, FLOATS, I8, Scalar
from tests.ir.probe import Program, Table, cycled


def _hard_values(encoding: str, type: Scalar) -> list[float]:
    sizes = byte_floats.sizes(encoding)
    step = arithmetic.epsilon(type)
    ties = [(low + high) / 2 for low, high in itertools.pairwise(sizes)]
    near = [tie * factor for tie in ties for factor in (1 - step, 1, 1 + step)]
    least = arithmetic.least_normal(type) * step
    ends = [0.0, least, sizes[-1], sizes[-1] * 1.13, arithmetic.largest(type), math.inf]
    signed = [each * (-1) ** (i // 2) for i, each in enumerate(near)]
    return [arithmetic.rounded(type, each) for each in [*ends, *(-each for each in ends), *signed]]


@functools.cache
def program() -> Program:
    result = Program("byte_floats")
    for encoding, lanes in itertools.product(byte_floats.FORMATS, [1, 3]):
        encode = functools.partial(byte_floats.encode, encoding)
        decode = functools.partial(byte_floats.decode, encoding)
        with result.probe(f"{encoding}_by_{lanes}", 396 // lanes) as k:
            table = Table(k, lanes)
            codes = table.column(I8, cycled(range(256), 396))
            for type in FLOATS if lanes == 1 else [F32]:
                table.check("convert", decode, codes, type=table.shaped(type), encoding=encoding)
                values = table.column(type, cycled(_hard_values(encoding, type), 396))
                table.check("convert", encode, values, type=table.shaped(I8), encoding=encoding)
                nans = table.column(type, cycled([math.nan, -math.nan], 396))
                there = k.op("convert", nans, type=table.shaped(I8), encoding=encoding)
                back = k.op("convert", there, type=table.shaped(type), encoding=encoding)
                table.compare("a NaN there and back", back, lambda nan: nan, nans)
    return result
