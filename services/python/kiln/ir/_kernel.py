"""Modules and kernels under construction."""

import contextlib
import inspect
import itertools
import os
from collections.abc import Iterator
from typing import Any

from kiln.ir._types import Type, boolean, i32, pointer
from kiln.ir._value import Operand, Value, operation_for
from kiln.v1 import diagnostic_pb2, ir_pb2


class Module:
    """Pass it to `kiln.compile`."""

    def __init__(self) -> None:
        self.message = ir_pb2.IrModule()

    @contextlib.contextmanager
    def kernel(self, name: str, /, **parameters: Type) -> Iterator["Kernel"]:
        """The kernel joins the module when the `with` statement ends."""
        kernel = Kernel(name, parameters)
        yield kernel
        kernel.emit_effect("return")
        self.message.globals.extend(kernel._globals)
        self.message.functions.append(kernel.message)


class Kernel:
    """Each method appends to the kernel's code."""

    def __init__(self, name: str, parameters: dict[str, Type]) -> None:
        for parameter, type in parameters.items():
            if not isinstance(type, Type):
                raise TypeError(f"{parameter} needs a type such as ir.i32, not {type!r}")
        self.message = ir_pb2.Function(name=name, kernel=True, position=_callers_position())
        self._globals: list[ir_pb2.Global] = []
        self.parameters = [Value(self, name, type) for name, type in parameters.items()]
        for each in self.parameters:
            self.message.parameters.add(name=each.name, type=each.type.message)
        self._numbers = itertools.count()
        self._block = self._add_block()
        self._results: list[str] = []
        # Those of `with` statements that have ended.
        self._expired: set[str] = set()

    def thread_id(self, axis: str = "x") -> Value:
        return self.emit("thread_id", result=i32, axis=_axis(axis))

    def block_id(self, axis: str = "x") -> Value:
        return self.emit("block_id", result=i32, axis=_axis(axis))

    def block_size(self, axis: str = "x") -> Value:
        return self.emit("block_size", result=i32, axis=_axis(axis))

    def grid_size(self, axis: str = "x") -> Value:
        return self.emit("grid_size", result=i32, axis=_axis(axis))

    def barrier(self) -> None:
        self.emit_effect("barrier")

    def shared(self, element: Type, length: int) -> Value:
        """A pointer to an array in shared memory."""
        name = f"{self.message.name}_shared_{len(self._globals)}"
        array = ir_pb2.Type(array=ir_pb2.ArrayType(element=element.message, length=length))
        self._globals.append(ir_pb2.Global(name=name, space=ir_pb2.SPACE_SHARED, type=array))
        return Value(self, name, pointer(element, "shared"))

    def variable(self, type: Type, initial: Operand = 0) -> Value:
        """A pointer to a variable of this thread, `v[0]`, which will live in a register."""
        address = self.emit("allocate", result=pointer(type, "private"), type=type.message)
        address[0] = initial
        return address

    def fma(self, a: Operand, b: Operand, c: Operand) -> Value:
        return self.apply("fma", a, b, c)

    def select(self, condition: Value, if_true: Operand, if_false: Operand) -> Value:
        a, b = self._unify(if_true, if_false)
        return self.emit("select", self.coerce(condition, boolean), a, b, result=a.type)

    @contextlib.contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        """Runs the `with` statement's body if `condition` holds."""
        with self._guard(condition) as after:
            yield
            self._branch(after)

    @contextlib.contextmanager
    def loop(self, start: Operand, stop: Operand, step: Operand = 1) -> Iterator[Value]:
        """As C's `for (i = start; i < stop; i += step)`. Plain integers count in i32."""
        if isinstance(step, int | float) and step <= 0:
            raise ValueError(f"a loop counts up, so its step cannot be {step}")
        if not any(isinstance(each, Value) for each in (start, stop, step)):
            start = self.coerce(start, i32)
        first, end, stride = self._unify(start, stop, step)
        index = Value(self, self._new_name(), first.type)
        header = self._add_block()
        header.parameters.add(name=index.name, type=index.type.message)
        self._branch(header, first)
        self._block = header
        with self._guard(index < end):
            yield index
            following = self.apply("add", index, stride, no_overflow=index.type.is_signed)
            self._branch(header, following)

    def apply(
        self, operation: str, *operands: Operand, result: Type | None = None, **fields: Any
    ) -> Value:
        """An operation on operands of one type, such as "exp" or "max". So is the result."""
        values = self._unify(*operands)
        type = values[0].type
        return self.emit(operation_for(operation, type), *values, result=result or type, **fields)

    def emit(self, operation: str, *operands: Value, result: Type, **fields: Any) -> Value:
        """Any operation of ir.proto, as "load" for OP_LOAD, with the fields of its message."""
        value = Value(self, self._new_name(), result)
        self._append(operation, operands, result=value.name, **fields)
        self._results.append(value.name)
        return value

    def emit_effect(self, operation: str, *operands: Value, **fields: Any) -> None:
        """The same, for an operation with no result."""
        self._append(operation, operands, **fields)

    def coerce(self, operand: Operand, type: Type) -> Value:
        """Makes a constant of a number. A value has to have the type already."""
        if isinstance(operand, Value):
            if operand.type != type:
                is_address = operand.type.element == type or type.element == operand.type
                advice = "index the pointer, as v[0]" if is_address else "convert with .to(...)"
                raise TypeError(f"expected {type}, not {operand.type}: {advice}")
            return operand
        if type.is_float:
            constant = ir_pb2.Constant(real=operand)
        elif not isinstance(operand, int) or type.element is not None:
            raise TypeError(f"expected {type}, not {operand!r}")
        elif operand not in type.integers:
            raise ValueError(f"{type} cannot hold {operand}")
        elif operand >= 1 << 63:
            constant = ir_pb2.Constant(bits=hex(operand))
        else:
            constant = ir_pb2.Constant(integer=int(operand))
        return self.emit("constant", result=type, type=type.message, constant=constant)

    def _unify(self, *operands: Operand) -> list[Value]:
        types = [each.type for each in operands if isinstance(each, Value)]
        if not types:
            raise TypeError("one operand has to be a value, to give the type: k.coerce(1, ir.f32)")
        return [self.coerce(each, types[0]) for each in operands]

    def _append(self, operation: str, operands: tuple[Value, ...], **fields: Any) -> None:
        if any(each.kernel is not self for each in operands):
            raise ValueError(f"an operand of {operation} belongs to another kernel")
        if any(each.name in self._expired for each in operands):
            raise ValueError(
                "a value from a loop or a `when` is used after it: keep it in a k.variable"
            )
        self._block.operations.add(
            op=f"OP_{operation.upper()}",
            args=[each.name for each in operands],
            position=_callers_position(),
            **fields,
        )

    @contextlib.contextmanager
    def _guard(self, condition: Value) -> Iterator[ir_pb2.Block]:
        """Continues in a block for when `condition` holds, and then in the one that it yields."""
        body, after = self._add_block(), self._add_block()
        edges = [ir_pb2.Edge(block=body.name), ir_pb2.Edge(block=after.name)]
        self.emit_effect("branch_if", self.coerce(condition, boolean), edges=edges)
        self._block = body
        first = len(self._results)
        yield after
        self._expired.update(self._results[first:])
        del self._results[first:]
        self._block = after

    def _branch(self, block: ir_pb2.Block, *arguments: Value) -> None:
        edge = ir_pb2.Edge(block=block.name, args=[each.name for each in arguments])
        self.emit_effect("branch", edges=[edge])

    def _add_block(self) -> ir_pb2.Block:
        block: ir_pb2.Block = self.message.blocks.add(name=self._new_name())
        return block

    def _new_name(self) -> str:
        # No parameter's name starts like this.
        return f"%{next(self._numbers)}"


def _axis(name: str) -> str:
    if name not in ("x", "y", "z"):
        raise ValueError(f"an axis is 'x', 'y' or 'z', not {name!r}")
    return f"AXIS_{name.upper()}"


def _callers_position() -> diagnostic_pb2.SourcePosition:
    """The line of the program that builds. Its folder would keep machines from sharing results."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("kiln.ir.", "contextlib")):
        frame = frame.f_back
    if frame is None:
        return diagnostic_pb2.SourcePosition()
    file = os.path.basename(frame.f_code.co_filename)
    return diagnostic_pb2.SourcePosition(file=file, line=frame.f_lineno)
