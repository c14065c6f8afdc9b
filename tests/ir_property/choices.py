"""Random types and constants."""

import math
import random
from collections.abc import Sequence

from tests.ir import builder, datatypes
from tests.ir.datatypes import (
    CONSTANT,
    FLOATS,
    GENERIC,
    GLOBAL,
    I1,
    I128,
    INTEGERS,
    PRIVATE,
    SHARED,
    Array,
    Pointer,
    Scalar,
    Struct,
    Type,
    Vector,
)

NUMBERS = (I1, *INTEGERS, *FLOATS)
POINTERS = (GENERIC, GLOBAL, SHARED, CONSTANT, PRIVATE)
_LENGTHS = (2, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 11, 16)
_REALS = (0.0, -0.0, 1.0, -2.5, 1e-40, 1e300, math.inf, math.nan)


def has_memory_form(type: Type) -> bool:
    return not (isinstance(type, Vector) and type.element == I1)


class Choices(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self._structs: dict[tuple[Type, ...], Struct] = {}

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def vector(self, scalars: Sequence[Scalar] = NUMBERS) -> Vector:
        return Vector(self.choice([s for s in scalars if s != I128]), self.choice(_LENGTHS))

    def number(self, scalars: Sequence[Scalar] = NUMBERS) -> Type:
        """One of `scalars`, or a vector of it."""
        return self.vector(scalars) if self.chance(0.3) else self.choice(scalars)

    def composite(self, pointers: Sequence[Pointer] = POINTERS, depth: int = 0) -> Type:
        if self.chance(0.3):
            return self.vector()
        if self.chance(0.4):
            return Array(self.memory_type(pointers, depth + 1), self.randint(1, 3))
        fields = tuple(self.memory_type(pointers, depth + 1) for _ in range(self.randint(1, 3)))
        return self._structs.setdefault(fields, Struct(f"s{len(self._structs)}", fields))

    def type(self, pointers: Sequence[Pointer] = POINTERS, depth: int = 0) -> Type:
        if depth < 2 and self.chance(0.4):
            return self.composite(pointers, depth)
        return self.choice(pointers) if self.chance(0.25) else self.choice(NUMBERS)

    def memory_type(self, pointers: Sequence[Pointer] = POINTERS, depth: int = 0) -> Type:
        while not has_memory_form(type := self.type(pointers, depth)):
            pass
        return type

    def path(self, type: Type) -> tuple[list[int], Type]:
        """Indices into a type that has parts, and the type that they lead to."""
        indices: list[int] = []
        while (parts := datatypes.parts(type)) and (not indices or self.chance(0.6)):
            indices.append(self.randrange(len(parts)))
            type = parts[indices[-1]]
        return indices, type

    def literal(self, type: Type, symbols: Sequence[builder.Value]) -> builder.Literal:
        if self.chance(0.1):
            return self.choice([None, None, builder.UNDEFINED])
        match type:
            case Pointer():
                return self.choice([None, *(s for s in symbols if type in (GENERIC, s.type))])
            case Scalar(_, bits) if self.chance(0.3):
                return hex(self.getrandbits(bits))
            case Scalar() if type.is_float:
                return self.choice(_REALS)
            case Scalar(_, bits):
                return self.choice([0, 1, -1, -(2 ** (bits - 1)), bits - 1])
            case Vector(Scalar(_, bits), length) | Array(Scalar(_, bits), length):
                if bits > 1 and self.chance(0.5):
                    return self.randbytes(length * bits // 8)
        return [self.literal(part, symbols) for part in datatypes.parts(type)]
