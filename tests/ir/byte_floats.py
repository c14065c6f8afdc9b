"""The 8-bit floats, as lists of their values."""

import functools
import math

# The bits of the fraction, and the exponent's bias.
FORMATS = {"e4m3": (3, 7), "e5m2": (2, 15), "e4m3_fnuz": (3, 8), "e5m2_fnuz": (2, 16)}


def decode(encoding: str, byte: int) -> float:
    bits, bias = FORMATS[encoding]
    code = byte & 0x7F
    is_nan = {"e4m3": code == 0x7F, "e5m2": code > 0x7C}.get(encoding, byte == 0x80)
    if is_nan:
        return math.nan
    exponent, fraction = divmod(code, 1 << bits)
    size = math.ldexp(fraction + (1 << bits if exponent else 0), max(exponent, 1) - bias - bits)
    if (encoding, code) == ("e5m2", 0x7C):
        size = math.inf
    return -size if byte & 0x80 else size


@functools.cache
def sizes(encoding: str) -> list[float]:
    """Those that are finite and not negative, by their codes."""
    return [each for code in range(128) if math.isfinite(each := decode(encoding, code))]


def encode(encoding: str, value: float) -> int:
    """Of a value that is no NaN: the nearest, and of two the even one."""
    known = sizes(encoding)
    size = min(abs(value), known[-1])
    code = min(range(len(known)), key=lambda each: (abs(known[each] - size), each % 2))
    has_sign = math.copysign(1, value) < 0 and (code != 0 or "fnuz" not in encoding)
    return code | has_sign << 7
