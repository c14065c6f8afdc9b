"""Floating-point arithmetic, which is exact, and the math functions, which are close."""

import functools
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from tests.ir import arithmetic
from tests.ir.datatypes import BF16, F32, FLOATS, I1, Scalar
from tests.ir.probe import Either, Near, Program, Table, cycled, pairs

Model = Callable[..., Any]


def edges(type: Scalar) -> list[float]:
    epsilon, least = arithmetic.epsilon(type), arithmetic.least_normal(type)
    special = [0.0, -0.0, math.inf, -math.inf, math.nan]
    extreme = [arithmetic.largest(type), -least, 3 * least * epsilon]
    # Ties for the rounding operations, and numbers that adding a half would round wrongly.
    ties = [0.5, -1.5, 2.5, 0.5 - epsilon / 4, 1 / epsilon + 1]
    return [*special, *extreme, *ties, 1.0, 1 + epsilon, arithmetic.rounded(type, -1 / 3)]


def _extreme(choose: Model, a: float, b: float) -> float | Either:
    if math.isnan(a) or math.isnan(b):
        return b if math.isnan(a) else a
    return Either(a, b) if a == b else choose(a, b)


def _defined(function: Model, *operands: float) -> float:
    """C's result where Python raises an error."""
    try:
        return float(function(*operands))
    except ValueError:
        return math.nan
    except OverflowError:
        return math.inf


@functools.cache
def binary_models(type: Scalar) -> dict[str, Model]:
    return {
        "add": lambda a, b: arithmetic.add(type, a, b),
        "sub": lambda a, b: arithmetic.add(type, a, -b),
        "mul": lambda a, b: arithmetic.multiply(type, a, b),
        "div": lambda a, b: arithmetic.divide(type, a, b),
        "rem": functools.partial(_defined, math.fmod),
        "min": functools.partial(_extreme, min),
        "max": functools.partial(_extreme, max),
        "copy_sign": math.copysign,
        **{op: getattr(operator, op) for op in ["eq", "ne", "lt", "le", "gt", "ge"]},
    }


def _integral(function: Model) -> Model:
    return lambda a: math.copysign(function(Fraction(a)), a) if math.isfinite(a) else a


_UNARY: dict[str, Model] = {
    "neg": operator.neg,
    "abs": abs,
    "floor": _integral(math.floor),
    "ceil": _integral(math.ceil),
    "trunc": _integral(math.trunc),
    "round": _integral(lambda a: math.floor(abs(a) + Fraction(1, 2))),
    "round_even": _integral(round),
}


def _add_arithmetic(program: Program, type: Scalar, lanes: int) -> None:
    def fused(a: float, b: float, c: float) -> float | Either:
        once = arithmetic.fma(type, a, b, c)
        twice = arithmetic.rounded(type, arithmetic.fma(F32, a, b, c)) if type == BF16 else once
        return Either(once, twice)

    def separate(a: float, b: float, c: float) -> float:
        return arithmetic.add(type, arithmetic.multiply(type, a, b), c)

    left, right = pairs(edges(type))
    # Adding the negated product leaves its rounding error, if the two are fused.
    cancelling = [-arithmetic.multiply(type, *row) for row in zip(left, right, strict=True)]
    with program.probe(f"{type}_by_{lanes}", len(left) // lanes) as k:
        table = Table(k, lanes)
        a, b = table.column(type, left), table.column(type, right)
        for op, model in binary_models(type).items():
            table.check(op, model, a, b)
        for op, model in _UNARY.items():
            table.check(op, model, b)
        table.check("sqrt", lambda x: arithmetic.square_root(type, x), b)
        for addends in [cancelling, cycled(edges(type)[1:], len(left))]:
            c = table.column(type, addends)
            table.check("fma", fused, a, b, c)
            table.compare(
                f"mul, add {a.type}", k.op("add", k.op("mul", a, b), c), separate, a, b, c
            )
        condition = table.column(I1, cycled([0, 1, 1, 0, 1], len(left)))
        table.check("select", lambda c, x, y: x if c else y, condition, a, b)


def program() -> Program:
    result = Program("floats")
    for type in FLOATS:
        for lanes in [1, 2]:
            _add_arithmetic(result, type, lanes)
    return result


def _logarithm(function: Model) -> Model:
    return lambda a: function(a) if a else -math.inf


_PLAIN_FUNCTIONS = "cbrt exp exp2 expm1 log1p sin cos tan asin acos atan sinh cosh tanh erf"
_FUNCTIONS: dict[str, Model] = {
    **{op: getattr(math, op) for op in _PLAIN_FUNCTIONS.split()},
    **{op: _logarithm(getattr(math, op)) for op in ["log", "log2", "log10"]},
    "rsqrt": lambda a: 1 / math.sqrt(a) if a else math.inf,
}
_ARGUMENTS = [0, 0.001, -0.3, 0.7, 1, 1.6, -2.5, 3.1, 9.9, -10, 77.7, 2e4, math.inf, math.nan]
_EXPONENTS = [0, 2, -0.4, 3, 55, -1.5, 3, 0.5, -2, 0.5, 1.1, -0.25, -1, 0]


def math_program() -> Program:
    """Apart from the rest, since the device libraries make it the slowest to compile."""

    def near(type: Scalar, function: Model, *operands: float) -> Near:
        value = arithmetic.rounded(type, _defined(function, *operands))
        return Near(value, 1 if type.bits == 16 else 5)

    result = Program("math")
    for type in FLOATS:
        for lanes in [1, 2]:
            with result.probe(f"{type}_by_{lanes}", len(_ARGUMENTS) // lanes) as k:
                table = Table(k, lanes)
                a, b = (
                    table.column(type, [arithmetic.rounded(type, each) for each in values])
                    for values in [_ARGUMENTS, _EXPONENTS]
                )
                for op, function in _FUNCTIONS.items():
                    table.check(op, functools.partial(near, type, function), a)
                for op in ["pow", "atan2"]:
                    table.check(op, functools.partial(near, type, getattr(math, op)), a, b)
    return result
