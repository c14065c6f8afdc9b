"""Kernels and device functions under construction."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from kiln.ir import _types
from kiln.ir._code import Code
from kiln.ir._types import Global, Parameter, Type, boolean, checked, choice, i32, pointer, u8, u64
from kiln.ir._value import Operand, Value, access, operation_for
from kiln.v1 import ir_pb2, kernel_pb2

if TYPE_CHECKING:
    from kiln.ir._module import Module


class Function(Code):
    """Each method appends to the function's code. docs/ir.md says what the operations mean."""

    def __init__(
        self,
        module: "Module",
        name: str,
        result: Type | None,
        parameters: dict[str, Type | Parameter],
    ) -> None:
        super().__init__(module, name, result and checked(result, f"the result of {name}"))
        self.symbol = Global(name, pointer(u8, "generic"))
        self.parameters: list[Value] = []
        for key, given in parameters.items():
            each = given if isinstance(given, Parameter) else Parameter(checked(given, key))
            self.message.parameters.add(
                name=key,
                type=module.type(each.type),
                no_alias=each.no_alias,
                by_address=each.by_address,
                alignment_bytes=each.alignment,
            )
            type = pointer(each.type, "generic") if each.by_address else each.type
            self.parameters.append(Value(self, key, type))
        self._shared_arrays = 0

    # How it is compiled.

    def launch_bounds(
        self,
        max_threads: int | None = None,
        *,
        block: int | Sequence[int] = (),
        min_blocks: int | None = None,
        cluster: int | Sequence[int] = (),
    ) -> None:
        """`block` and `cluster` are the only sizes that a launch may have: x, y and z."""
        bounds = kernel_pb2.LaunchBounds(
            max_threads_per_block=max_threads,
            required_block_size=_three_sizes(block),
            min_blocks_per_multiprocessor=min_blocks,
            required_cluster_size=_three_sizes(cluster),
        )
        self.message.launch_bounds.CopyFrom(bounds)

    def export(self) -> None:
        """Lets linked modules call it."""
        self.message.exported = True

    def no_inline(self) -> None:
        self.message.no_inline = True

    # Threads.

    def thread_id(self, axis: str = "x") -> Value:
        return self.emit("thread_id", result=i32, axis=_axis(axis))

    def block_id(self, axis: str = "x") -> Value:
        return self.emit("block_id", result=i32, axis=_axis(axis))

    def block_size(self, axis: str = "x") -> Value:
        return self.emit("block_size", result=i32, axis=_axis(axis))

    def grid_size(self, axis: str = "x") -> Value:
        return self.emit("grid_size", result=i32, axis=_axis(axis))

    def lane_id(self) -> Value:
        return self.emit("lane_id", result=i32)

    def wave_size(self) -> Value:
        return self.emit("wave_size", result=i32)

    def barrier(self) -> None:
        self.emit_effect("barrier")

    def fence(self, ordering: str = "sequential", scope: str = "device") -> None:
        self.emit_effect("fence", access=access(ordering=ordering, scope=scope))

    # Waves. A mask is a u64 of the lanes that take part, and -1 means all.

    def wave_barrier(self, mask: "Operand | None" = None) -> None:
        self.emit_effect("wave_barrier", *self._mask(mask))

    def wave_vote(self, how: str, condition: Value, mask: "Operand | None" = None) -> Value:
        """`how` is "ballot", "any" or "all"."""
        type = u64 if choice(how, "a vote", "ballot", "any", "all") == "ballot" else boolean
        return self.emit(f"wave_{how}", condition, *self._mask(mask), result=type)

    def wave_shuffle(
        self, value: Value, n: Operand, how: str = "index", mask: "Operand | None" = None
    ) -> Value:
        """From lane `n`, or with "up", "down" or "xor" from the lane at that distance."""
        choice(how, "a shuffle", "index", "up", "down", "xor")
        name = f"wave_shuffle_{how}".removesuffix("_index")
        return self.emit(name, value, self._i32(n), *self._mask(mask), result=value.type)

    def wave_reduce(self, combine: str, value: Value, mask: "Operand | None" = None) -> Value:
        """`combine` is "add", "mul", "min", "max", "and", "or" or "xor"."""
        return self._combine("wave_reduce", combine, value.type, value, *self._mask(mask))

    def wave_scan(self, combine: str, value: Value, mask: "Operand | None" = None) -> Value:
        return self._combine("wave_scan", combine, value.type, value, *self._mask(mask))

    # Values.

    def fma(self, a: Operand, b: Operand, c: Operand) -> Value:
        return self.apply("fma", a, b, c)

    def select(self, condition: Value, if_true: Operand, if_false: Operand) -> Value:
        a, b = self.unify(if_true, if_false)
        wanted = condition.type.shaped(boolean) if isinstance(condition, Value) else boolean
        return self.emit("select", self.coerce(condition, wanted), a, b, result=a.type)

    def build(self, type: Type, *parts: Operand) -> Value:
        """A vector, an array or a struct of its parts. One part fills a vector or a matrix."""
        types = [type.scalar] if type.kind == "matrix" else type.parts
        if type.kind == "vector" and len(parts) == 1:
            parts *= len(types)
        if len(parts) != len(types):
            raise ValueError(f"{type} takes {len(types)} parts, not {len(parts)}")
        return self.emit("build", *map(self.coerce, parts, types), result=type, type=type)

    def shuffle(self, first: Value, second: Value, indices: Sequence[int]) -> Value:
        """The elements at `indices` of two vectors, joined."""
        type = _types.vector(first.type.scalar, len(indices))
        return self.emit("shuffle", *self.unify(first, second), result=type, indices=indices)

    def reduce(self, combine: str, vector: Value) -> Value:
        return self._combine("reduce", combine, vector.type.scalar, vector)

    # Memory.

    def variable(self, type: Type, initial: Any = None) -> Value:
        """A pointer to a variable of this thread, `v[0]`, which will live in a register."""
        address = self.emit("allocate", result=pointer(type, "private"), type=type)
        address.length = 1
        address[0] = initial
        return address

    def private(self, element: Type, length: "Value | int", alignment: int = 0) -> Value:
        """A pointer to an array of this thread, which starts undefined."""
        if isinstance(length, Value):
            type, count = element, [self._i32(length)]
        else:
            type, count = _types.array(element, length), []
        address = pointer(element, "private")
        return self.emit("allocate", *count, result=address, type=type, access=access(alignment))

    def shared(self, element: Type, length: int | None = None, alignment: int = 16) -> Value:
        """A pointer to an array in shared memory. Those without a length are all the launch's."""
        name = f"{self.message.name}_shared_{self._shared_arrays}"
        self._shared_arrays += 1
        type = element if length is None else _types.array(element, length)
        self.module.variable(name, type, "shared", alignment=alignment)
        self.module.message.globals[-1].dynamic = length is None
        address = self.address(Global(name, pointer(element, "shared")))
        address.length = length
        return address

    def address(self, of: "Global | Function") -> Value:
        """Of a variable of the module, or of a function."""
        symbol = of.symbol if isinstance(of, Function) else of
        return self.coerce(symbol, symbol.address_type)

    def copy_start(self, shared: Value, source: Value, count: int = 1, alignment: int = 0) -> None:
        """Starts to copy `count` elements from global memory. `alignment` is that of both."""
        if shared.type.element != source.type.element:
            raise TypeError(f"cannot copy from a {source.type} to a {shared.type}")
        type = _types.array(source.pointee, count)
        self.emit_effect("copy_start", shared, source, type=type, access=access(alignment))

    def copy_commit(self) -> None:
        self.emit_effect("copy_commit")

    def copy_wait(self, pending_groups: int = 0) -> None:
        self.emit_effect("copy_wait", pending_groups=pending_groups)

    # Matrices. `alignment` is that of each row or column in memory.

    def matrix_load(
        self,
        type: Type,
        address: Value,
        stride: Operand,
        column_major: bool = False,
        alignment: int = 0,
    ) -> Value:
        fields = _in_memory(type, address, column_major, alignment)
        return self.emit(
            "matrix_load", address, self._i32(stride), result=type, type=type, **fields
        )

    def matrix_store(
        self,
        matrix: Value,
        address: Value,
        stride: Operand,
        column_major: bool = False,
        alignment: int = 0,
    ) -> None:
        fields = _in_memory(matrix.type, address, column_major, alignment)
        self.emit_effect("matrix_store", address, matrix, self._i32(stride), **fields)

    def matrix_multiply(self, a: Value, b: Value, accumulator: Value) -> Value:
        return self.emit("matrix_multiply", a, b, accumulator, result=accumulator.type)

    # Calls. Each returns a value if it has a result, and else None.

    def call(self, callee: "Function | Value", *arguments: Any, result: Type | None = None) -> Any:
        """Of a function, or of an address. Only the second needs the type of its `result`."""
        if isinstance(callee, Value):
            return self._call("call", [callee, *arguments], result, type=result)
        name, types = callee.symbol.name, [each.type for each in callee.parameters]
        if len(arguments) != len(types):
            raise TypeError(f"{name} takes {len(types)} arguments, not {len(arguments)}")
        if any(each.name == name for each in self.parameters):
            raise ValueError(f"the parameter {name} hides the function of that name")
        operands = [Value(self, name, callee.symbol.address_type)]
        return self._call("call", [*operands, *map(self.coerce, arguments, types)], callee.result)

    def builtin(self, name: str, *arguments: Value, result: Type | None = None) -> Any:
        return self._call("builtin", arguments, result, type=result, builtin=name)

    def assembly(
        self,
        text: str,
        constraints: str = "",
        *arguments: Value,
        result: Type | None = None,
        pure: bool = False,
    ) -> Any:
        code = ir_pb2.Assembly(text=text, constraints=constraints, pure=pure)
        return self._call("assembly", arguments, result, type=result, assembly=code)

    def print(self, format: str, *arguments: Value) -> None:
        self.emit_effect("print", *arguments, format=format)

    def _call(
        self, operation: str, operands: Sequence[Value], result: Type | None, **fields: Any
    ) -> Value | None:
        if result is not None:
            return self.emit(operation, *operands, result=result, **fields)
        self.emit_effect(operation, *operands, **fields)
        return None

    def _combine(self, operation: str, combine: str, result: Type, *operands: Value) -> Value:
        choice(combine, "`combine`", "add", "mul", "min", "max", "and", "or", "xor")
        name = f"OP_{operation_for(combine, result).upper()}"
        return self.emit(operation, *operands, result=result, combine=name)

    def _mask(self, mask: "Operand | None") -> list[Value]:
        return (
            []
            if mask is None
            else [self.coerce(mask % 2**64 if isinstance(mask, int) else mask, u64)]
        )

    def _i32(self, number: Operand) -> Value:
        is_unsigned = isinstance(number, Value) and number.type == _types.u32
        return self.coerce(number, _types.u32 if is_unsigned else i32)


def _three_sizes(sizes: int | Sequence[int]) -> list[int]:
    given = [sizes] if isinstance(sizes, int) else list(sizes)
    return given and given + [1] * (3 - len(given))


def _axis(name: str) -> str:
    return f"AXIS_{choice(name, 'an axis', 'x', 'y', 'z').upper()}"


def _in_memory(matrix: Type, address: Value, column_major: bool, alignment: int) -> dict[str, Any]:
    if matrix.kind != "matrix" or address.pointee != matrix.scalar:
        raise TypeError(f"a {address.type} does not point to the elements of a {matrix}")
    return {"column_major": column_major, "access": access(alignment)}
