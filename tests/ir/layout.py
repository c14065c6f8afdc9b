"""Where the host finds the parts of a value, by the table of types in docs/ir.md."""

import functools
from collections.abc import Iterator
from typing import Any

from tests.ir import arithmetic
from tests.ir.datatypes import I64, PRIVATE, SHARED, Pointer, Scalar, Type, Vector, parts


def round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple


@functools.cache
def alignment(type: Type) -> int:
    if isinstance(type, Scalar | Pointer | Vector):
        return size(type)
    return max(map(alignment, parts(type)))


@functools.cache
def size(type: Type) -> int:
    assert type not in (SHARED, PRIVATE), "its size depends on the target"
    if isinstance(type, Scalar | Pointer):
        return 8 if isinstance(type, Pointer) else max(type.bits // 8, 1)
    end = offsets(type)[-1] + size(parts(type)[-1])
    if isinstance(type, Vector):
        return 1 << (end - 1).bit_length()
    return round_up(end, alignment(type))


@functools.cache
def offsets(type: Type) -> list[int]:
    found, end = [], 0
    for part in parts(type):
        found.append(round_up(end, alignment(part)))
        end = found[-1] + size(part)
    return found


def leaves(type: Type, value: Any, start: int = 0) -> Iterator[tuple[int, Scalar, Any]]:
    """The offset, type and value of each scalar. An aggregate's value is a sequence."""
    if isinstance(type, Scalar | Pointer):
        yield start, type if isinstance(type, Scalar) else I64, value
        return
    for offset, part, each in zip(offsets(type), parts(type), value, strict=True):
        yield from leaves(part, each, start + offset)


def encode(type: Type, value: Any) -> bytes:
    content = bytearray(size(type))
    for offset, scalar, number in leaves(type, value):
        bits = arithmetic.to_bits(scalar, number)
        content[offset : offset + size(scalar)] = bits.to_bytes(size(scalar), "little")
    return bytes(content)


def sample(type: Type, seed: int) -> Any:
    """A value whose scalars differ from each other, and whose integers use all their bytes."""
    if not isinstance(type, Scalar):
        return [sample(part, 7 * seed + i + 1) for i, part in enumerate(parts(type))]
    if type.is_float:
        return arithmetic.rounded(type, (seed % 97 - 40.5) / 3)
    return arithmetic.unsigned(type, (seed + 1) * 0x9E3779B97F4A7C15F39CC0605CEDC835)
