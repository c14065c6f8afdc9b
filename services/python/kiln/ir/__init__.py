"""Builds Kiln IR.

module = ir.Module()
with module.kernel("double", x=ir.pointer(ir.f32)) as k:
    [x] = k.parameters
    x[k.thread_id()] *= 2
"""

from kiln.ir._function import Function
from kiln.ir._module import Module
from kiln.ir._types import (
    Global,
    Parameter,
    Type,
    array,
    bf16,
    boolean,
    by_address,
    e4m3,
    e4m3_fnuz,
    e5m2,
    e5m2_fnuz,
    f16,
    f32,
    f64,
    i8,
    i16,
    i32,
    i64,
    i128,
    matrix,
    pointer,
    restrict,
    struct,
    u8,
    u16,
    u32,
    u64,
    u128,
    vector,
)
from kiln.ir._value import Value

__all__ = [
    "Function",
    "Global",
    "Module",
    "Parameter",
    "Type",
    "Value",
    "array",
    "bf16",
    "boolean",
    "by_address",
    "e4m3",
    "e4m3_fnuz",
    "e5m2",
    "e5m2_fnuz",
    "f16",
    "f32",
    "f64",
    "i8",
    "i16",
    "i32",
    "i64",
    "i128",
    "matrix",
    "pointer",
    "restrict",
    "struct",
    "u8",
    "u16",
    "u32",
    "u64",
    "u128",
    "vector",
]
