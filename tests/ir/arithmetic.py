"""Exact arithmetic in Kiln IR's scalar types, which the expected values are computed with.

An integer is a Python int, read modulo its width. A float of any type is the Python float of the
same value.
"""

import math
from fractions import Fraction

from tests.ir.datatypes import BF16, F16, F32, F64, Scalar

# The bits of the significand, with the hidden one.
PRECISION = {F16: 11, BF16: 8, F32: 24, F64: 53}


def unsigned(type: Scalar, number: int) -> int:
    return number % (1 << type.bits)


def signed(type: Scalar, number: int) -> int:
    half = 1 << (type.bits - 1)
    return unsigned(type, number + half) - half


def _max_exponent(type: Scalar) -> int:
    return (1 << (type.bits - PRECISION[type] - 1)) - 1


def epsilon(type: Scalar) -> float:
    """The distance from 1 to the next number."""
    return math.ldexp(1, 1 - PRECISION[type])


def largest(type: Scalar) -> float:
    return math.ldexp(2 - epsilon(type), _max_exponent(type))


def least_normal(type: Scalar) -> float:
    return math.ldexp(1, 1 - _max_exponent(type))


def infinity_bits(type: Scalar) -> int:
    return (2 * _max_exponent(type) + 1) << (PRECISION[type] - 1)


def rounded(type: Scalar, value: float | Fraction) -> float:
    """The nearest number of `type`, with ties to even."""
    if value == 0 or (isinstance(value, float) and not math.isfinite(value)):
        return float(value)
    size = abs(Fraction(value))
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent -= size < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, 1 - _max_exponent(type)) - PRECISION[type] + 1)
    nearest = round(size / unit) * unit
    result = math.inf if nearest > largest(type) else float(nearest)
    return -result if value < 0 else result


def to_bits(type: Scalar, value: float) -> int:
    """A float must be a number of `type`."""
    if not type.is_float:
        assert isinstance(value, int), (type, value)
        return unsigned(type, value)
    fraction_bits = PRECISION[type] - 1
    sign = (math.copysign(1, value) < 0) << (type.bits - 1)
    if not math.isfinite(value):
        return sign | infinity_bits(type) | math.isnan(value) << (fraction_bits - 1)
    exponent = math.frexp(max(abs(value), least_normal(type)))[1] - 1
    significand = math.ldexp(abs(value), fraction_bits - exponent)
    assert significand.is_integer() and abs(value) <= largest(type), (type, value)
    return sign | ((exponent + _max_exponent(type) - 1) << fraction_bits) + int(significand)


def fma(type: Scalar, a: float, b: float, c: float) -> float:
    if not (math.isfinite(a) and math.isfinite(b) and a and b):
        return a * b + c
    return rounded(type, Fraction(a) * Fraction(b) + Fraction(c)) if math.isfinite(c) else c


def add(type: Scalar, a: float, b: float) -> float:
    return fma(type, a, 1.0, b)


def multiply(type: Scalar, a: float, b: float) -> float:
    return fma(type, a, b, -0.0)


def divide(type: Scalar, a: float, b: float) -> float:
    if b == 0:
        return a * math.copysign(math.inf, b)
    if not (math.isfinite(a) and math.isfinite(b) and a):
        return a / b
    return rounded(type, Fraction(a) / Fraction(b))


def square_root(type: Scalar, a: float) -> float:
    if not 0 < a < math.inf:
        return math.nan if a < 0 else a
    scale = 1 << 640
    square = int(Fraction(a) * scale * scale)
    root = math.isqrt(square)
    # Half a unit marks an inexact root, so that it is never taken for a tie.
    return rounded(type, Fraction(2 * root + (root * root != square), 2 * scale))
