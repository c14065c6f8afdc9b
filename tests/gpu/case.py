"""What a check on the GPU consists of. All of it is data, so that it can travel as JSON."""

import dataclasses
import math
import struct
from collections.abc import Sequence
from typing import Any


@dataclasses.dataclass(frozen=True)
class Value:
    """An argument by value: `fields`, in the `struct` module's `layout`, padding included."""

    layout: str
    fields: Sequence[float]

    def pack(self) -> bytes:
        return struct.pack("<" + self.layout, *self.fields)


@dataclasses.dataclass(frozen=True)
class Buffer:
    """An argument that points to device memory, whose elements have the `struct` layout `element`.

    Without `expected`, the kernel must leave it as it is. Tolerances add up; with none, the sign
    of a zero counts too.
    """

    element: str
    initial: Sequence[float]
    expected: Sequence[float] | None = None
    relative_tolerance: float = 0
    absolute_tolerance: float = 0

    def _layout(self) -> str:
        return "<" + self.element * (len(self.initial) // len(self.element))

    def pack(self) -> bytes:
        return struct.pack(self._layout(), *self.initial)

    def mismatches(self, content: bytes) -> list[str]:
        wanted = self.initial if self.expected is None else self.expected
        rounded = struct.unpack(self._layout(), struct.pack(self._layout(), *wanted))
        pairs = zip(struct.unpack(self._layout(), content), rounded, strict=True)
        return [
            f"[{index}] is {got!r}, not {want!r}"
            for index, (got, want) in enumerate(pairs)
            if not self._agrees(got, want)
        ]

    def _agrees(self, got: float, want: float) -> bool:
        if math.isnan(want):
            return math.isnan(got)
        allowed = self.absolute_tolerance + self.relative_tolerance * abs(want)
        if allowed > 0 and math.isfinite(want):
            return abs(got - want) <= allowed
        return got == want and math.copysign(1, got) == math.copysign(1, want)


def output(element: str, expected: Sequence[float], **tolerances: float) -> Buffer:
    """A buffer that starts with a value that no case expects."""
    return Buffer(element, [-77] * len(expected), expected, **tolerances)


@dataclasses.dataclass(frozen=True)
class Case:
    """One launch. `module` and `link` are paths in the repository; `options` are kiln's flags."""

    name: str
    module: str
    kernel: str
    arguments: Sequence[Value | Buffer]
    block: Sequence[int]
    grid: Sequence[int] = (1, 1, 1)
    dynamic_shared_bytes: int = 0
    options: Sequence[str] = ()
    link: Sequence[str] = ()

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Case":
        """The inverse of dataclasses.asdict."""
        arguments = [
            Buffer(**each) if "element" in each else Value(**each) for each in fields["arguments"]
        ]
        return Case(**{**fields, "arguments": arguments})
