"""The floats of at most 8 bits, by search among their values."""

import dataclasses
import functools
import math


@dataclasses.dataclass(frozen=True)
class Format:
    """The name tells its fields, and what it has in place of IEEE's infinities and NaNs."""

    name: str
    bias: int

    @property
    def bits(self) -> int:
        return int(self.name[1])

    @property
    def sign(self) -> int:
        return 1 << (self.bits - 1)

    def _size(self, code: int) -> float:
        """As if no code were special."""
        fraction_bits = int(self.name[5])
        exponent, fraction = divmod(code, 1 << fraction_bits)
        whole = fraction + (exponent > 0) * (1 << fraction_bits)
        return math.ldexp(whole, max(exponent, 1) - self.bias - fraction_bits)

    @functools.cached_property
    def sizes(self) -> list[float]:
        """The finite ones by their codes, and the next that there would be."""
        specials = 0 if self.name.endswith("UZ") or self.bits < 8 else 1
        specials = specials if "FN" in self.name else 1 << int(self.name[5])
        return [self._size(code) for code in range(self.sign - specials + 1)]

    def value(self, code: int) -> float:
        size, first_special = code % self.sign, len(self.sizes) - 1
        if size == first_special and "FN" not in self.name:
            return -math.inf if code >= self.sign else math.inf
        if size >= first_special or (code == self.sign and self.name.endswith("UZ")):
            return math.nan
        return math.copysign(self.sizes[size], -(code >= self.sign))

    def rounded(self, number: float, mode: str = "to_nearest_even") -> float:
        """The value that `number` becomes."""
        size, is_negative = abs(number), math.copysign(1, number) < 0
        if math.isnan(number):
            return number
        codes = range(len(self.sizes))
        shrinks = mode in ("toward_zero", "upward" if is_negative else "downward")
        if shrinks and not math.isinf(size):
            code = max(c for c in codes[:-1] if self.sizes[c] <= size)
        elif size >= self.sizes[-1]:
            code = codes[-1]
        elif mode.startswith("to_nearest"):
            is_even = mode.endswith("even")
            code = min(codes, key=lambda c: (abs(self.sizes[c] - size), c % 2 if is_even else -c))
        else:
            code = min(c for c in codes if self.sizes[c] >= size)
        if code == codes[-1] and self.bits == 8:
            return math.nan if "FN" in self.name else math.copysign(math.inf, number)
        if code == 0 and self.name.endswith("UZ"):
            return 0.0
        return math.copysign(self.sizes[min(code, codes[-2])], number)


FORMATS = [
    Format("f8E4M3FN", 7),
    Format("f8E5M2", 15),
    Format("f8E4M3FNUZ", 8),
    Format("f8E5M2FNUZ", 16),
    Format("f8E4M3B11FNUZ", 11),
    Format("f8E4M3", 7),
    Format("f8E3M4", 3),
    Format("f6E2M3FN", 1),
    Format("f6E3M2FN", 3),
    Format("f4E2M1FN", 1),
]
