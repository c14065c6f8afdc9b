"""Builds a kiln.v1.IrModule in a few lines. It checks nothing, so it can build invalid ones too.

    module = Module()
    k = module.kernel("twice", GLOBAL)
    at = k.element(F32, k.parameters[0], k.thread_id())
    k.store(at, k.op("mul", k.load(F32, at), k.constant(F32, 2.0)))
    k.ret()
    module.message.SerializeToString()

Operations are named as in the Op enum, in lower case and without OP_. Keyword arguments set fields
of the message that is being made.
"""

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

from kiln.v1 import ir_pb2

from tests.ir import datatypes
from tests.ir.datatypes import GENERIC, I1, I32, I64, PRIVATE, Pointer, Struct, Type

_COMPARISONS = {"eq", "ne"} | {
    order + sign for order in ["lt", "le", "gt", "ge"] for sign in ["", "_s", "_u"]
}
_IDS = ["thread_id", "block_id", "block_size", "grid_size", "lane_id", "wave_size"]
_FIXED_RESULTS = dict.fromkeys(_IDS, I32) | {"clock": I64, "wave_ballot": I64}


@dataclasses.dataclass(frozen=True)
class Value:
    """An operand."""

    name: str
    type: Type


@dataclasses.dataclass(frozen=True)
class Block:
    message: ir_pb2.Block
    parameters: Sequence[Value]

    def edge(self, *arguments: Value, cases: Sequence[int] = ()) -> ir_pb2.Edge:
        return ir_pb2.Edge(block=self.message.name, args=[a.name for a in arguments], cases=cases)


# A number, a list of literals or a Constant. None is zero or null, a string holds bits, bytes are
# `data`, and a Value is a symbol.
Literal = Any
UNDEFINED = ir_pb2.Constant(undefined=True)


def constant(literal: Literal) -> ir_pb2.Constant:
    match literal:
        case None:
            return ir_pb2.Constant()
        case int() if -(2**63) <= literal < 2**63:
            return ir_pb2.Constant(integer=literal)
        case int():
            return ir_pb2.Constant(bits=hex(literal % 2**128))
        case float():
            return ir_pb2.Constant(real=literal)
        case str():
            return ir_pb2.Constant(bits=literal)
        case bytes():
            return ir_pb2.Constant(data=literal)
        case Value():
            return ir_pb2.Constant(symbol=literal.name)
        case list() | tuple():
            return ir_pb2.Constant(list={"elements": [constant(each) for each in literal]})
    return literal


def atomically(ordering: str, scope: str = "device") -> ir_pb2.Access:
    return ir_pb2.Access(ordering="ORDERING_" + ordering.upper(), scope="SCOPE_" + scope.upper())


class Module:
    def __init__(self) -> None:
        self.message = ir_pb2.IrModule()

    def kernel(self, name: str, *parameters: Type, **fields: Any) -> "Function":
        return Function(self, name, parameters, None, kernel=True, **fields)

    def function(
        self, name: str, *parameters: Type, result: Type | None = None, **fields: Any
    ) -> "Function":
        """It stays a declaration if nothing is added to it."""
        return Function(self, name, parameters, result, **fields)

    def variable(
        self, name: str, space: Pointer, type: Type, initializer: Literal = None, **fields: Any
    ) -> Value:
        if initializer is not None:
            fields["initializer"] = constant(initializer)
        self.message.globals.add(
            name=name, space=datatypes.message(space).pointer, type=self.type(type), **fields
        )
        return Value(name, space)

    def type(self, type: Type) -> ir_pb2.Type:
        """Also defines the structs that it needs."""
        if isinstance(type, datatypes.Array):
            self.type(type.element)
        if isinstance(type, Struct) and all(s.name != type.name for s in self.message.structs):
            fields = [self.type(each) for each in type.fields]
            self.message.structs.add(name=type.name, fields=fields)
        return datatypes.message(type)


class Function:
    """Adds operations to its current block, which is at first the entry."""

    def __init__(
        self,
        module: Module,
        name: str,
        parameters: Sequence[Type],
        result: Type | None,
        **fields: Any,
    ) -> None:
        self.module = module
        self.message = module.message.functions.add(name=name, **fields)
        self.address = Value(name, GENERIC)
        self.result = result
        self._values = 0
        self._current: Block | None = None
        self.parameters = [self._parameter(self.message, each) for each in parameters]
        if result is not None:
            self.message.result.CopyFrom(module.type(result))

    def do(self, op: str, *arguments: Value, **fields: Any) -> ir_pb2.Operation:
        """Adds an operation and leaves its result, if any, without a name."""
        if "type" in fields:
            fields["type"] = self.module.type(fields["type"])
        for field, prefix in [("combine", "OP_"), ("axis", "AXIS_"), ("encoding", "ENCODING_")]:
            if field in fields:
                fields[field] = prefix + fields[field].upper()
        names = [each.name for each in arguments]
        return self._block().message.operations.add(op="OP_" + op.upper(), args=names, **fields)

    def op(self, op: str, *arguments: Value, gives: Type | None = None, **fields: Any) -> Value:
        """Adds an operation. `gives` is its result's type, where the usual rules do not tell."""
        result = self._value(gives or _result_type(op, arguments, fields))
        self.do(op, *arguments, result=result.name, **fields)
        return result

    def constant(self, type: Type, literal: Literal = None) -> Value:
        return self.op("constant", type=type, constant=constant(literal))

    def i32(self, number: int) -> Value:
        return self.constant(I32, number)

    def thread_id(self, axis: str = "x") -> Value:
        return self.op("thread_id", axis=axis)

    def element(self, type: Type, pointer: Value, index: Value | int) -> Value:
        index = self.i32(index) if isinstance(index, int) else index
        return self.op("element", pointer, index, type=type)

    def field(self, type: Type, pointer: Value, *indices: int) -> Value:
        return self.op("field", pointer, type=type, indices=indices)

    def load(self, type: Type, pointer: Value, **fields: Any) -> Value:
        return self.op("load", pointer, type=type, **fields)

    def store(self, pointer: Value, value: Value, **fields: Any) -> None:
        self.do("store", pointer, value, **fields)

    def call(self, callee: "Function", *arguments: Value) -> Value:
        """For a callee with a result. For another: do("call", callee.address, ...)."""
        return self.op("call", callee.address, *arguments, gives=callee.result)

    def ret(self, *result: Value) -> None:
        self.do("return", *result)

    def block(self, *parameters: Type) -> Block:
        """A new block, which does not become the current one."""
        self._block()
        message = self.message.blocks.add(name=f"b{len(self.message.blocks)}")
        return Block(message, [self._parameter(message, each) for each in parameters])

    def enter(self, block: Block) -> Sequence[Value]:
        self._current = block
        return block.parameters

    def branch(self, block: Block, *arguments: Value) -> None:
        self.do("branch", edges=[block.edge(*arguments)])

    @contextlib.contextmanager
    def when(self, condition: Value) -> Iterator[None]:
        """What the `with` statement adds runs only if `condition` is true."""
        then, after = self.block(), self.block()
        self.do("branch_if", condition, edges=[then.edge(), after.edge()])
        self.enter(then)
        yield
        self.branch(after)
        self.enter(after)

    @contextlib.contextmanager
    def loop(self, count: Value) -> Iterator[Value]:
        """Repeats what the `with` statement adds, and gives it the index."""
        head = self.block(count.type)
        self.branch(head, self.constant(count.type))
        [index] = self.enter(head)
        body, after = self.block(), self.block()
        self.do("branch_if", self.op("lt_u", index, count), edges=[body.edge(), after.edge()])
        self.enter(body)
        yield index
        self.branch(head, self.op("add", index, self.constant(count.type, 1)))
        self.enter(after)

    def _block(self) -> Block:
        if self._current is None:
            self._current = Block(self.message.blocks.add(name="entry"), [])
        return self._current

    def _value(self, type: Type) -> Value:
        self._values += 1
        return Value(f"v{self._values}", type)

    def _parameter(self, owner: ir_pb2.Function | ir_pb2.Block, type: Type) -> Value:
        value = self._value(type)
        owner.parameters.add(name=value.name, type=self.module.type(type))
        return value


def _result_type(op: str, arguments: Sequence[Value], fields: dict[str, Any]) -> Type:
    if op in _FIXED_RESULTS:
        return _FIXED_RESULTS[op]
    if op == "allocate":
        return PRIVATE
    if "type" in fields and op not in ("element", "field"):
        stated: Type = fields["type"]
        return stated
    first = arguments[0].type
    if op in _COMPARISONS:
        return datatypes.shaped_like(first, I1)
    if op in ("select", "atomic", "exchange", "compare_exchange"):
        return arguments[1].type
    if op == "matrix_multiply":
        return arguments[2].type
    if op in ("extract", "reduce"):
        for index in fields.get("indices", [0]):
            first = datatypes.parts(first)[index]
    if op == "shuffle":
        return datatypes.Vector(datatypes.scalar_of(first), len(fields["indices"]))
    if op.startswith("mul_wide"):
        bits = 2 * datatypes.scalar_of(first).bits
        return datatypes.shaped_like(first, datatypes.Scalar(f"i{bits}", bits))
    return first
