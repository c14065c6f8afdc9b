"""Python's values as constants of the IR."""

import numbers
from typing import Any

from kiln.ir._types import Global, Type
from kiln.v1 import ir_pb2


def constant(value: Any, type: Type) -> ir_pb2.Constant:
    """Of a number, a sequence of parts, an array's bytes, a global or a function, or None for 0."""
    if value is None:
        return ir_pb2.Constant()
    if type.kind == "pointer" and isinstance(symbol := getattr(value, "symbol", value), Global):
        return ir_pb2.Constant(symbol=symbol.name)
    if type.kind in ("vector", "array") and isinstance(value, bytes):
        return ir_pb2.Constant(data=value)
    if type.kind in ("vector", "array", "struct"):
        parts = type.parts
        values = value if isinstance(value, list | tuple) else [value] * len(parts)
        if len(values) != len(parts):
            raise ValueError(f"{type} has {len(parts)} parts, not {len(values)}")
        return ir_pb2.Constant(list=ir_pb2.ConstantList(elements=map(constant, values, parts)))
    if type.kind == "float" and isinstance(value, numbers.Real):
        return ir_pb2.Constant(real=float(value))
    if type.kind != "integer" or not isinstance(value, numbers.Integral):
        raise TypeError(f"expected {type}, not {value!r}")
    integer = int(value)
    if integer not in type.integers:
        raise ValueError(f"{type} cannot hold {integer}")
    if -(1 << 63) <= integer < 1 << 63:
        return ir_pb2.Constant(integer=integer)
    return ir_pb2.Constant(bits=hex(integer % (1 << type.bits)))
