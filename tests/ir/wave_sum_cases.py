"""Reductions and scans in whole waves, in partial ones, and among the lanes of a mask."""

import functools
import math
import operator
from collections.abc import Callable
from typing import Any

from tests.ir import arithmetic, layout
from tests.ir.builder import Value
from tests.ir.datatypes import BF16, F16, F32, F64, I1, I8, I32, I64, I128, Scalar, Vector
from tests.ir.probe import ANY, Probe, Program


def _combiners(type: Scalar) -> dict[str, Callable[[Any, Any], Any]]:
    if type.is_float:
        return {"add": operator.add, "mul": operator.mul} | {
            pick.__name__: lambda a, b, pick=pick: pick(b, a) if math.isnan(a) else pick(a, b)
            for pick in (min, max)
        }
    logic = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
    signed = functools.partial(arithmetic.signed, type)
    orders = {f"{pick.__name__}_s": functools.partial(pick, key=signed) for pick in (min, max)}
    others = {"add": operator.add, "mul": operator.mul, "min_u": min, "max_u": max}
    return logic if type == I1 else logic | orders | others


def _operand(type: Scalar, combine: str, thread: int) -> Any:
    """Sums and products of the floats are exact in any order."""
    if not type.is_float:
        bits = layout.sample(type, thread)
        one = 1 << thread * 7 % type.bits if thread % 5 == 2 else 0
        by_combine = {"mul": bits | 1, "or": one, "and": arithmetic.unsigned(type, ~one)}
        return by_combine.get(combine, bits)
    if combine == "add":
        return float(1 + thread * 5 % 3)
    if combine == "mul":
        return [2.0, -1.0, 0.5, 1.0, 1.0][thread % 5]
    # All lie on one side of zero, which therefore must not get in.
    size = math.nan if thread % 7 == 0 else float(1 + thread * 29 % 67)
    return size if combine == "min" else -size


def _check(
    k: Probe, wave: int, types: list[Scalar], active: Callable[[int], bool], *mask: Value
) -> None:
    def wanted(type: Scalar, combine: str, op: str, thread: int) -> Any:
        first = thread - thread % wave
        lanes = filter(active, range(first, thread + 1 if op == "wave_scan" else first + wave))
        values = [_operand(type, combine, each) for each in lanes]
        return functools.reduce(_combiners(type)[combine], values) if active(thread) else ANY

    for type in types:
        for combine in _combiners(type):
            value = k.given(type, functools.partial(_operand, type, combine))
            for op in ["wave_reduce", "wave_scan"]:
                result = k.op(op, value, *mask, combine=combine)
                k.expect(f"{op} {combine}", result, functools.partial(wanted, type, combine, op))


@functools.cache
def program(wave: int) -> Program:
    result = Program("wave_sums")
    with result.probe("whole", 2 * wave) as k:
        _check(k, wave, [I1, I8, I32, I64, F16, BF16, F32, F64], lambda _: True)
        pairs = k.given(Vector(I32, 2), lambda t: [1, t % wave])
        k.expect("of vectors", k.op("wave_reduce", pairs, combine="add"), [wave, sum(range(wave))])
        wide = k.op("wave_scan", k.given(I128, 2**64 - 1), combine="add")
        k.expect("with carries", wide, lambda t: (t % wave + 1) * (2**64 - 1))
    with result.probe("known_to_be_whole", (wave // 2, 4, 1)) as k:
        k.message.launch_bounds.required_block_size[:] = [wave // 2, 4, 1]
        _check(k, wave, [F32, I64], lambda _: True)
    for rest in [1, 13, wave - 15]:
        with result.probe(f"partial_{rest}", wave + rest) as k:
            _check(k, wave, [I32, F32], lambda t, rest=rest: t < wave + rest)

    def takes_part(thread: int) -> bool:
        return thread < 2 * wave - 3 and thread % wave % 3 != 0 and not 14 <= thread % wave < 30

    with result.probe("masked", 2 * wave - 3) as k, k.when(k.given(I1, takes_part)):
        # With bits for lanes that do not exist.
        mask = sum(takes_part(lane) << lane for lane in range(wave)) | -1 << wave
        _check(k, wave, [I8, I32, F32, F64], takes_part, k.given(I64, mask))
    return result
