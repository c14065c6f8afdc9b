"""Builds Kiln IR.

    module = ir.Module()
    with module.kernel("double", x=ir.pointer(ir.f32)) as k:
        [x] = k.parameters
        x[k.thread_id()] *= 2

It covers kernels of scalars and pointers. For the rest of the IR, extend `Module.message`.
"""

from kiln.ir._kernel import Kernel, Module
from kiln.ir._types import (
    Type,
    bf16,
    boolean,
    f16,
    f32,
    f64,
    i8,
    i16,
    i32,
    i64,
    pointer,
    u8,
    u16,
    u32,
    u64,
)
from kiln.ir._value import Value

__all__ = [
    "Kernel",
    "Module",
    "Type",
    "Value",
    "bf16",
    "boolean",
    "f16",
    "f32",
    "f64",
    "i8",
    "i16",
    "i32",
    "i64",
    "pointer",
    "u8",
    "u16",
    "u32",
    "u64",
]
