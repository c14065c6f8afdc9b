"""Values, and Python's operators on them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from kiln.ir._types import Type, boolean, i64

if TYPE_CHECKING:
    from kiln.ir._kernel import Kernel

#: A number takes the type of the value beside it.
Operand: TypeAlias = "Value | int | float"

# For integers these come in two forms, _S and _U.
_BY_SIGN = {"div", "rem", "min", "max", "shr", "lt", "le", "gt", "ge"}


def operation_for(name: str, type: Type) -> str:
    if name not in _BY_SIGN or type.is_float:
        return name
    return f"{name}_s" if type.is_signed else f"{name}_u"


def _operator(
    name: str, result: Type | None = None, is_reflected: bool = False
) -> Callable[["Value", Operand], "Value"]:
    def apply(self: "Value", other: Operand) -> "Value":
        operands = (other, self) if is_reflected else (self, other)
        return self.kernel.apply(name, *operands, result=result)

    return apply


def _division(of_floats: bool, is_reflected: bool = False) -> Callable[["Value", Operand], "Value"]:
    def divide(self: "Value", other: Operand) -> "Value":
        if self.type.is_float != of_floats:
            raise TypeError("/ divides floats, and // integers")
        return _operator("div", is_reflected=is_reflected)(self, other)

    return divide


class Value:
    """A value in a kernel. Nothing is converted unasked, and // and % truncate, as in C."""

    def __init__(self, kernel: "Kernel", name: str, type: Type) -> None:
        self.kernel = kernel
        self.name = name
        self.type = type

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
        return self.kernel.apply("neg", self)

    def __abs__(self) -> "Value":
        return self.kernel.apply("abs", self) if self.type.is_float or self.type.is_signed else self

    def __invert__(self) -> "Value":
        return self.kernel.apply("not", self)

    def __bool__(self) -> bool:
        raise TypeError(
            "a value is not known until the kernel runs: "
            "write `with k.when(...)` for `if`, and &, | and ~ for `and`, `or` and `not`"
        )

    def __getitem__(self, index: "Value | int") -> "Value":
        element = self._element()
        return self.kernel.emit("load", self.at(index), result=element, type=element.message)

    def __setitem__(self, index: "Value | int", value: Operand) -> None:
        self.kernel.emit_effect("store", self.at(index), self.kernel.coerce(value, self._element()))

    def __repr__(self) -> str:
        return f"<{self.name}: {self.type}>"

    def at(self, index: "Value | int") -> "Value":
        """The address of `self[index]`."""
        if not isinstance(index, Value):
            index = self.kernel.coerce(index, i64)
        elif index.type.is_float or index.type.element is not None:
            raise TypeError(f"an index is an integer, not {index.type}")
        elif not index.type.is_signed:
            index = index.to(i64)
        element = self._element().message
        return self.kernel.emit("element", self, index, result=self.type, type=element)

    def to(self, type: Type) -> "Value":
        """Converts as C does, but a float saturates."""
        if type == boolean:
            return self.kernel.apply("ne", self, 0, result=boolean)
        if type.element is not None or (self.type.is_float and type.is_float):
            name = "convert"
        else:
            integer = type if self.type.is_float else self.type
            name = "convert_s" if integer.is_signed else "convert_u"
        return self.kernel.emit(name, self, result=type, type=type.message)

    def _element(self) -> Type:
        if self.type.element is None:
            raise TypeError(f"only a pointer can be indexed, not {self.type}")
        return self.type.element
