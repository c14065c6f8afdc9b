"""Kernels that call one builtin, and what `kiln builtins` says."""

import dataclasses
from collections.abc import Sequence

from google.protobuf import json_format
from kiln.v1 import compiler_pb2, ir_pb2

from tests.e2e import harness
from tests.ir import datatypes
from tests.ir.builder import Module
from tests.ir.datatypes import GLOBAL, I8, Pointer, Scalar, Type, Vector

AMD = "__builtin_amdgcn_"

_SCALARS = {each.name: each for each in [datatypes.I1, *datatypes.INTEGERS, *datatypes.FLOATS]}


@dataclasses.dataclass(frozen=True)
class Immediate:
    type: Type
    value: int


# A type stands for a value that is not known at compile time.
Operand = Type | Immediate


def add_kernel(module: Module, name: str, result: Type | None, *operands: Operand) -> None:
    """Adds a kernel that loads the operands, calls `name` and stores the result."""
    k = module.kernel(f"k{len(module.message.functions)}", GLOBAL, GLOBAL)
    source, target = k.parameters
    values = [
        k.constant(each.type, each.value or None)
        if isinstance(each, Immediate)
        else k.load(each, k.element(I8, source, 256 * index))
        for index, each in enumerate(operands)
    ]
    if result is None:
        k.do("builtin", *values, builtin=name)
    else:
        k.store(target, k.op("builtin", *values, builtin=name, type=result))
    k.ret()


def call(name: str, result: Type | None, *operands: Operand) -> bytes:
    """A module of one such kernel."""
    module = Module()
    add_kernel(module, name, result, *operands)
    return bytes(module.message.SerializeToString())


def _scalar(number: int) -> Scalar:
    return _SCALARS[ir_pb2.Scalar.Name(number).removeprefix("SCALAR_").lower()]


def type_of(message: ir_pb2.Type) -> Type:
    if message.HasField("pointer"):
        return Pointer(ir_pb2.Space.Name(message.pointer).removeprefix("SPACE_").lower())
    if message.HasField("vector"):
        return Vector(_scalar(message.vector.element), message.vector.length)
    return _scalar(message.scalar)


class BuiltinTest(harness.KilnTest):
    def builtins(self, arch: str, *flags: str) -> Sequence[compiler_pb2.Builtin]:
        server = harness.warm_server().address
        finished = self.kiln("builtins", "--arch", arch, "--json", "--server", server, *flags)
        listed = json_format.Parse(finished.check(0).stdout, compiler_pb2.ListBuiltinsResponse())
        return list(listed.builtins)
