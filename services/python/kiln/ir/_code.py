"""A function's blocks, and the control flow between them."""

import contextlib
import functools
import inspect
import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from kiln.ir._constants import constant
from kiln.ir._types import Type, boolean, f32, i32
from kiln.ir._value import Operand, Value, operation_for
from kiln.v1 import diagnostic_pb2, ir_pb2

if TYPE_CHECKING:
    from kiln.ir._module import Module

Scope = contextlib.AbstractContextManager[None]
P = ParamSpec("P")
T = TypeVar("T")


def _statement(
    method: Callable[Concatenate["Code", P], Iterator[T]],
) -> Callable[Concatenate["Code", P], contextlib.AbstractContextManager[T]]:
    """As `contextmanager`. A call without `with` would do nothing, so `finish` reports it."""

    @functools.wraps(method)
    def start(code: "Code", /, *arguments: P.args, **keywords: P.kwargs) -> Any:
        position = _callers_position()
        call = f"`{method.__name__}` in line {position.line} of {position.file}"
        code._unentered.append(call)

        def enter() -> Iterator[T]:
            code._unentered.remove(call)
            yield from method(code, *arguments, **keywords)

        return contextlib.contextmanager(enter)()

    return start


class Code:
    """Each method appends to the function."""

    def __init__(self, module: "Module", name: str, result: Type | None) -> None:
        self.module = module
        self.result = result
        self.message = ir_pb2.Function(
            name=name,
            result=None if result is None else module.type(result),
            position=_callers_position(),
        )
        self._numbers = itertools.count()
        self._block = self._add_block()
        self._results: list[str] = []
        # Those of `with` statements that have ended.
        self._expired: set[str] = set()
        # Where `continue_` and `break_` go, for each loop that has not ended.
        self._loops: list[tuple[ir_pb2.Block, ir_pb2.Block]] = []
        # The edge that skips a `when`, by the name of the block after it.
        self._skips: dict[str, ir_pb2.Edge] = {}
        self._unentered: list[str] = []

    def emit(self, operation: str, *operands: Value, result: Type, **fields: Any) -> Value:
        """Any operation of ir.proto, as "load" for OP_LOAD, with the fields of its message."""
        value = self._new_value(result)
        self.emit_effect(operation, *operands, result=value.name, **fields)
        return value

    def emit_effect(self, operation: str, *operands: Value, **fields: Any) -> None:
        """The same, for an operation with no result."""
        if (inner := self.module.open_functions[-1:]) and inner != [self]:
            raise ValueError(
                f"this adds to {self.message.name} in the body of {inner[0].message.name}"
            )
        if f"OP_{operation.upper()}" not in ir_pb2.Op.keys():  # noqa: SIM118
            raise ValueError(f"there is no operation {operation!r}: ir.proto lists them")
        if isinstance(fields.get("type"), Type):
            fields["type"] = self.module.type(fields["type"])
        self._block.operations.add(
            op=f"OP_{operation.upper()}",
            args=self._names(operands),
            position=_callers_position(),
            **fields,
        )

    def apply(
        self, operation: str, *operands: Operand, result: Type | None = None, **fields: Any
    ) -> Value:
        """An operation on operands of one type, such as "exp" or "max". So is the result."""
        values = self.unify(*operands)
        type = values[0].type
        return self.emit(operation_for(operation, type), *values, result=result or type, **fields)

    def coerce(self, operand: Any, type: Type) -> Value:
        """Makes a constant of a number or a list. A value has to have the type already."""
        if isinstance(operand, Value):
            if operand.type != type:
                sides = [(operand.type, type), (type, operand.type)]
                is_address = any(a.kind == "pointer" and a.element == b for a, b in sides)
                advice = "index the pointer, as v[0]" if is_address else "convert with .to(...)"
                if type.kind == "pointer" and operand.type.kind == "integer" and not is_address:
                    advice = "move a pointer with .at(...)"
                raise TypeError(f"expected {type}, not {operand.type}: {advice}")
            return operand
        if type.kind == "matrix" and operand is not None:
            return self.emit("build", self.coerce(operand, type.scalar), result=type, type=type)
        if type.scalar.kind == "byte float" and operand is not None:
            return self.coerce(operand, type.shaped(f32)).to(type)
        return self.emit("constant", result=type, type=type, constant=constant(operand, type))

    def unify(self, *operands: Operand) -> list[Value]:
        """Gives the numbers among the operands the type of the values."""
        types = [each.type for each in operands if isinstance(each, Value)]
        if not types:
            raise TypeError("one operand has to be a value, to give the type: k.coerce(1, ir.f32)")
        return [self.coerce(each, types[0]) for each in operands]

    @_statement
    def when(self, condition: Value) -> Iterator[None]:
        """Runs the `with` statement's body if `condition` holds."""
        yield from self._when("branch_if", self.coerce(condition, boolean))

    @_statement
    def when_target(
        self,
        target: str = "",
        *,
        architectures: Sequence[str] = (),
        features: Sequence[str] = (),
        wave_size: int = 0,
    ) -> Iterator[None]:
        """Compiles the body only where all that is given holds, as for a TargetCondition."""
        if isinstance(architectures, str) or isinstance(features, str):
            raise TypeError("architectures and features are lists of names")
        condition = ir_pb2.TargetCondition(
            target=target, architectures=architectures, features=features, wave_size=wave_size
        )
        yield from self._when("branch_if_target", condition=condition)

    @_statement
    def otherwise(self) -> Iterator[None]:
        """The `else` of the `when` or `when_target` that has just ended."""
        if self._block.operations or self._block.name not in self._skips:
            raise ValueError("`otherwise` has to come right after a `when`")
        body = self._add_block()
        self._skips.pop(self._block.name).block = body.name
        with self._scope(body, self._block):
            yield

    @_statement
    def switch(self, value: Value) -> Iterator[Callable[..., Scope]]:
        """Gives `case`: `with case(1, 2)` runs for those values, and `with case()` for the rest."""
        after = self._add_block()
        self.emit_effect("switch", value, edges=[ir_pb2.Edge(block=after.name)])
        edges = self._block.operations[-1].edges
        self._block = after

        def case(*numbers: int) -> Scope:
            body = self._add_block()
            if numbers:
                given = [constant(each, value.type) for each in numbers]
                # The field is signed.
                cases = [
                    int(each.bits, 16) - 2**64 if each.bits else each.integer for each in given
                ]
                edges.insert(len(edges) - 1, ir_pb2.Edge(block=body.name, cases=cases))
            elif edges[-1].block == after.name:
                edges[-1].block = body.name
            else:
                raise ValueError("a `switch` has only one case for the rest")
            return self._scope(body, after)

        yield case
        if after.operations:
            raise ValueError("all the code in a `switch` has to be in a case")

    @_statement
    def loop(self, start: Operand, stop: Operand, step: Operand = 1) -> Iterator[Value]:
        """As C's `for (i = start; i < stop; i += step)`. Plain integers count in i32."""
        if isinstance(step, int | float) and step <= 0:
            raise ValueError(f"a loop counts up, so its step cannot be {step}")
        if not any(isinstance(each, Value) for each in (start, stop, step)):
            start = self.coerce(start, i32)
        first, end, stride = self.unify(start, stop, step)
        header, latch = self._add_block(), self._add_block()
        index = self._new_value(first.type)
        header.parameters.add(name=index.name, type=index.type.message)
        self._branch(header, first)
        self._block = latch
        self._branch(header, self.apply("add", index, stride, no_overflow=index.type.is_signed))
        self._block = header
        with self._repeat(index < end, latch):
            yield index

    @_statement
    def while_(self, condition: Callable[[], Value]) -> Iterator[None]:
        """As C's `while`. `condition` is a function, such as `lambda: n[0] > 0`."""
        if not callable(condition):
            raise TypeError("the condition is computed for each turn: write `lambda: ...`")
        header = self._add_block()
        self._branch(header)
        self._block = header
        with self._repeat(self.coerce(condition(), boolean), header):
            yield

    def continue_(self) -> None:
        self._end("branch", edges=[ir_pb2.Edge(block=self._innermost_loop()[0].name)])

    def break_(self) -> None:
        self._end("branch", edges=[ir_pb2.Edge(block=self._innermost_loop()[1].name)])

    def return_(self, value: "Operand | None" = None) -> None:
        if (value is None) != (self.result is None):
            raise TypeError(f"{self.message.name} returns {self.result or 'nothing'}")
        self._end("return", *([self.coerce(value, self.result)] if self.result else []))

    def trap(self) -> None:
        self._end("trap")

    def unreachable(self) -> None:
        self._end("unreachable")

    def finish(self) -> None:
        """Ends the last block, and drops those that nothing reaches, which the IR forbids."""
        if self._unentered:
            raise ValueError(f"{self._unentered[0]} does nothing without a `with` statement")
        self.emit_effect("return")
        blocks = {block.name: block for block in self.message.blocks}
        reached, waiting = set(), [self.message.blocks[0].name]
        while waiting:
            if (name := waiting.pop()) not in reached:
                reached.add(name)
                waiting += [edge.block for edge in blocks[name].operations[-1].edges]
        if self.result and self._block.name in reached:
            raise ValueError(f"{self.message.name} can end without a `return_` of {self.result}")
        for index in reversed(range(len(blocks))):
            if self.message.blocks[index].name not in reached:
                del self.message.blocks[index]

    def _when(self, operation: str, *operands: Value, **fields: Any) -> Iterator[None]:
        body, after = self._fork(operation, *operands, **fields)
        self._skips[after.name] = self._block.operations[-1].edges[1]
        with self._scope(body, after):
            yield

    @contextlib.contextmanager
    def _repeat(self, condition: Value, again: ir_pb2.Block) -> Iterator[None]:
        body, after = self._fork("branch_if", condition)
        self._loops.append((again, after))
        with self._scope(body, again):
            yield
        self._loops.pop()
        self._block = after

    @contextlib.contextmanager
    def _scope(self, body: ir_pb2.Block, after: ir_pb2.Block) -> Iterator[None]:
        """Continues in `body`, and then in `after`."""
        self._block = body
        first = len(self._results)
        yield
        self._branch(after)
        self._expired.update(self._results[first:])
        del self._results[first:]
        self._block = after

    def _fork(self, operation: str, *operands: Value, **fields: Any) -> list[ir_pb2.Block]:
        blocks = [self._add_block(), self._add_block()]
        edges = [ir_pb2.Edge(block=each.name) for each in blocks]
        self.emit_effect(operation, *operands, edges=edges, **fields)
        return blocks

    def _branch(self, block: ir_pb2.Block, *arguments: Value) -> None:
        edge = ir_pb2.Edge(block=block.name, args=self._names(arguments))
        self.emit_effect("branch", edges=[edge])

    def _end(self, terminator: str, *operands: Value, **fields: Any) -> None:
        self.emit_effect(terminator, *operands, **fields)
        self._block = self._add_block()

    def _innermost_loop(self) -> tuple[ir_pb2.Block, ir_pb2.Block]:
        if not self._loops:
            raise ValueError("`break_` and `continue_` are for the body of a loop")
        return self._loops[-1]

    def _names(self, values: Sequence[Value]) -> list[str]:
        for each in values:
            if not isinstance(each, Value):
                raise TypeError(f"expected a value, not {each!r}: make one with k.coerce")
            if each.code is not self:
                raise ValueError("an operand belongs to another function")
            if each.name in self._expired:
                raise ValueError(
                    "a value from a loop or a `when` is used after it: keep it in a k.variable"
                )
        return [each.name for each in values]

    def _add_block(self) -> ir_pb2.Block:
        block: ir_pb2.Block = self.message.blocks.add(name=self._new_name())
        return block

    def _new_value(self, type: Type) -> Value:
        self._results.append(self._new_name())
        return Value(self, self._results[-1], type)

    def _new_name(self) -> str:
        # No parameter's name starts like this.
        return f"%{next(self._numbers)}"


def _callers_position() -> diagnostic_pb2.SourcePosition:
    """The line of the program that builds. Its folder would keep machines from sharing results."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("kiln.ir.", "contextlib")):
        frame = frame.f_back
    if frame is None:
        return diagnostic_pb2.SourcePosition()
    file = os.path.basename(frame.f_code.co_filename)
    return diagnostic_pb2.SourcePosition(file=file, line=frame.f_lineno)
