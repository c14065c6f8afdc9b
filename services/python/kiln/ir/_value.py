"""Values, and Python's operators on them."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from kiln.ir._types import Type, boolean, checked, choice, f32, i32, i64, pointer
from kiln.v1 import ir_pb2

if TYPE_CHECKING:
    from kiln.ir._code import Code

#: A number takes the type of the value beside it.
Operand: TypeAlias = "Value | int | float"

# For integers these come in two forms, _S and _U.
_BY_SIGN = {"div", "rem", "min", "max", "shr", "lt", "le", "gt", "ge"}
_BY_SIGN |= {"mul_wide", "mul_high", "extract_bits"}


def operation_for(name: str, type: Type) -> str:
    if type.scalar.kind == "byte float":
        raise TypeError(f"{type} has no arithmetic: convert with .to(ir.f32)")
    if name not in _BY_SIGN or type.is_float:
        return name
    return f"{name}_s" if type.is_signed else f"{name}_u"


def access(
    alignment: int = 0,
    volatile: bool = False,
    read_only: bool = False,
    ordering: str = "",
    scope: str = "device",
) -> ir_pb2.Access | None:
    """An `ordering`, as in C++, makes it atomic among the threads of `scope`."""
    message = ir_pb2.Access(alignment_bytes=alignment, volatile=volatile, read_only=read_only)
    if ordering:
        orderings = ("relaxed", "acquire", "release", "acquire_release", "sequential")
        choice(ordering, "an ordering", *orderings)
        choice(scope, "a scope", "block", "device", "system")
        message.ordering = ir_pb2.Ordering.Value(f"ORDERING_{ordering.upper()}")
        message.scope = ir_pb2.Scope.Value(f"SCOPE_{scope.upper()}")
    return message if message.ListFields() else None


def _operator(
    name: str, result: Type | None = None, is_reflected: bool = False
) -> Callable[["Value", Operand], "Value"]:
    def apply(self: "Value", other: Operand) -> "Value":
        operands = (other, self) if is_reflected else (self, other)
        return self.code.apply(name, *operands, result=result and self.type.shaped(result))

    return apply


def _division(of_floats: bool, is_reflected: bool = False) -> Callable[["Value", Operand], "Value"]:
    def divide(self: "Value", other: Operand) -> "Value":
        if self.type.is_float != of_floats:
            raise TypeError("/ divides floats, and // integers")
        return _operator("div", is_reflected=is_reflected)(self, other)

    return divide


class Value:
    """A value in a function. Nothing is converted unasked, and // and % truncate, as in C."""

    def __init__(self, code: "Code", name: str, type: Type) -> None:
        self.code = code
        self.name = name
        self.type = type
        #: Of a pointer to the start of an array, where it is known.
        self.length: int | None = None

    __add__, __radd__ = _operator("add"), _operator("add", is_reflected=True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", is_reflected=True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", is_reflected=True)
    __truediv__, __rtruediv__ = _division(True), _division(True, is_reflected=True)
    __floordiv__, __rfloordiv__ = _division(False), _division(False, is_reflected=True)
    __mod__, __rmod__ = _operator("rem"), _operator("rem", is_reflected=True)
    __and__, __rand__ = _operator("and"), _operator("and", is_reflected=True)
    __or__, __ror__ = _operator("or"), _operator("or", is_reflected=True)
    __xor__, __rxor__ = _operator("xor"), _operator("xor", is_reflected=True)
    __lshift__, __rlshift__ = _operator("shl"), _operator("shl", is_reflected=True)
    __rshift__, __rrshift__ = _operator("shr"), _operator("shr", is_reflected=True)
    __lt__, __le__ = _operator("lt", boolean), _operator("le", boolean)
    __gt__, __ge__ = _operator("gt", boolean), _operator("ge", boolean)
    __eq__ = _operator("eq", boolean)  # type: ignore[assignment]
    __ne__ = _operator("ne", boolean)  # type: ignore[assignment]
    # Or Python would iterate over a pointer by index, for ever.
    __iter__ = None

    def __neg__(self) -> "Value":
        return self.code.apply("neg", self)

    def __abs__(self) -> "Value":
        return self.code.apply("abs", self) if self.type.is_float or self.type.is_signed else self

    def __invert__(self) -> "Value":
        return self.code.apply("not", self)

    def __bool__(self) -> bool:
        raise TypeError(
            "a value is not known until the kernel runs: "
            "write `with k.when(...)` for `if`, and &, | and ~ for `and`, `or` and `not`"
        )

    def __getitem__(self, index: "Value | int | str") -> "Value":
        """Loads through a pointer, or takes a part of a vector, an array or a struct."""
        if self.type.kind == "pointer":
            return self._within(index).load()
        operands, indices, type = self._part(index)
        return self.code.emit("extract", self, *operands, result=type, indices=indices)

    def __setitem__(self, index: "Value | int", value: Any) -> None:
        if self.type.kind != "pointer":
            raise TypeError(f"only a pointer can be assigned through; a {self.type} has .replace")
        self._within(index).store(value)

    def __repr__(self) -> str:
        return f"<{self.name}: {self.type}>"

    def replace(self, index: "Value | int | str", part: Any) -> "Value":
        """This vector, array or struct, with another `part` at `index`."""
        operands, indices, type = self._part(index)
        operands.insert(0, self.code.coerce(part, type))
        return self.code.emit("insert", self, *operands, result=self.type, indices=indices)

    def to(self, type: Type) -> "Value":
        """Converts as C does, but a float saturates. A scalar type stands for each element's."""
        if checked(type, "`to`").scalar == type:
            type = self.type.shaped(type)
        source, target = self.type.scalar, type.scalar
        if "byte float" in (source.kind, target.kind):
            if not source.is_float and not target.is_float:
                return self.to(f32).to(type)
            encoding = (target if source.is_float else source).encoding
            return self.code.emit("convert", self, result=type, type=type, encoding=encoding)
        if target == boolean:
            zero: Any = None if source.kind == "pointer" else 0
            is_not_zero: Value = operator.ne(self, zero)
            return is_not_zero
        if type.kind == "pointer" or (source.is_float and target.is_float):
            name = "convert"
        else:
            name = "convert_s" if (target if source.is_float else source).is_signed else "convert_u"
        return self.code.emit(name, self, result=type, type=type)

    def bitcast(self, type: Type) -> "Value":
        return self.code.emit("bitcast", self, result=type, type=type)

    # For pointers. `how` are the arguments of `access`.

    @property
    def pointee(self) -> Type:
        if self.type.kind != "pointer" or self.type.element is None:
            raise TypeError(f"expected a pointer, not {self.type}")
        return self.type.element

    def at(self, index: "Value | int | str") -> "Value":
        """The address of `self[index]`."""
        if not isinstance(index, Value):
            index = self.code.coerce(index, i64)
        elif index.type.kind != "integer":
            raise TypeError(f"an index is an integer, not {index.type}")
        elif not index.type.is_signed:
            index = index.to(i64)
        return self.code.emit("element", self, index, result=self.type, type=self.pointee)

    def field(self, key: int | str) -> "Value":
        """The address of a part of what this points to. That of an array is its first's."""
        index, type = self.pointee.part(key)
        element = type.element if type.kind == "array" and type.element else type
        result = pointer(element, self.type.place)
        return self.code.emit("field", self, result=result, type=self.pointee, indices=[index])

    def load(self, **how: Any) -> "Value":
        type = self.pointee
        return self.code.emit("load", self, result=type, type=type, access=access(**how))

    def store(self, value: Any, **how: Any) -> None:
        operand = self.code.coerce(value, self.pointee)
        self.code.emit_effect("store", self, operand, access=access(**how))

    def atomic(self, combine: str, *operands: Operand, **how: Any) -> "Value":
        """Returns the old value. `combine` may also be "exchange" or "compare_exchange"."""
        type = self.pointee
        how.setdefault("ordering", "relaxed")
        fields: dict[str, Any] = {"access": access(**how)}
        if not combine.endswith("exchange"):
            combine, fields["combine"] = "atomic", f"OP_{operation_for(combine, type).upper()}"
        values = [self.code.coerce(each, type) for each in operands]
        return self.code.emit(combine, self, *values, result=type, **fields)

    def _within(self, index: "Value | int | str") -> "Value":
        if self.length is not None and isinstance(index, int) and not 0 <= index < self.length:
            raise IndexError(f"the index {index} is outside {self.length} of {self.pointee}")
        return self.at(index)

    def _part(self, index: "Value | int | str") -> tuple[list["Value"], list[int], Type]:
        """The operands and the indices that select it, and its type."""
        if not isinstance(index, Value):
            number, type = self.type.part(index)
            return [], [number], type
        if self.type.kind != "vector":
            raise TypeError(f"only a pointer or a vector takes a value as index, not {self.type}")
        return [self.code.coerce(index, i32)], [], self.type.scalar
