"""The builder's types. Unlike the IR's they know their sign, and what a pointer points to."""

import dataclasses
from typing import Literal

from kiln.v1 import ir_pb2

Kind = Literal["integer", "float", "byte float", "pointer", "vector", "array", "struct", "matrix"]


@dataclasses.dataclass(frozen=True, repr=False)
class Type:
    name: str
    kind: Kind
    # What a pointer points to, or what a vector, an array or a matrix is made of.
    element: "Type | None" = None
    # Of a pointer, or the role of a matrix.
    place: str = ""
    # The length of a vector or an array, or a matrix's rows and columns.
    shape: tuple[int, ...] = ()
    fields: tuple[tuple[str, "Type"], ...] = ()

    @property
    def scalar(self) -> "Type":
        """What arithmetic works on: the element of a vector or a matrix, or else this."""
        return self.element if self.element and self.kind in ("vector", "matrix") else self

    @property
    def is_float(self) -> bool:
        return self.scalar.kind == "float"

    @property
    def is_signed(self) -> bool:
        return self.scalar in (i8, i16, i32, i64, i128)

    @property
    def bits(self) -> int:
        """Of a scalar number."""
        if self.kind == "byte float":
            return 8
        return 1 if self == boolean else int(self.name.lstrip("biuf"))

    @property
    def integers(self) -> range:
        """What an integer type or `boolean` holds."""
        half = 1 << self.bits - 1
        return range(-half, half) if self.is_signed else range(2 * half)

    @property
    def encoding(self) -> str:
        """Of a type of 8 bits."""
        if self.kind == "byte float":
            return f"ENCODING_{self.name.upper()}"
        return "ENCODING_SIGNED" if self.is_signed else "ENCODING_UNSIGNED"

    @property
    def message(self) -> ir_pb2.Type:
        if self.kind == "struct":
            return ir_pb2.Type(struct=self.name)
        if self.kind == "pointer":
            return ir_pb2.Type(pointer=f"SPACE_{self.place.upper()}")
        if self.element is None:
            name = self.name.upper() if self.is_float else f"I{self.bits}"
            return ir_pb2.Type(scalar=f"SCALAR_{name}")
        element = self.element.message
        if self.kind == "array":
            return ir_pb2.Type(array=ir_pb2.ArrayType(element=element, length=self.shape[0]))
        if self.kind == "vector":
            vector = ir_pb2.VectorType(element=element.scalar, length=self.shape[0])
            return ir_pb2.Type(vector=vector)
        is_encoded = self.element.bits == 8 and self.place != "accumulator"
        matrix = ir_pb2.MatrixType(
            role=f"MATRIX_ROLE_{self.place.upper()}",
            element=element.scalar,
            encoding=self.element.encoding if is_encoded else None,
            rows=self.shape[0],
            columns=self.shape[1],
        )
        return ir_pb2.Type(matrix=matrix)

    @property
    def parts(self) -> list["Type"]:
        """The types of the elements or the fields."""
        if self.element and self.kind in ("vector", "array"):
            return [self.element] * self.shape[0]
        return [type for _, type in self.fields]

    def part(self, key: int | str) -> tuple[int, "Type"]:
        """The index and the type of an element, or of a field by its name."""
        if self.element and self.kind in ("vector", "array"):
            if isinstance(key, int) and 0 <= key < self.shape[0]:
                return key, self.element
        elif not self.fields:
            raise TypeError(f"{self} has no parts, and is no pointer")
        for index, (name, type) in enumerate(self.fields):
            if key in (index, name):
                return index, type
        raise ValueError(f"{self} has no part {key!r}")

    def shaped(self, scalar: "Type") -> "Type":
        """`scalar`, or a vector or a matrix of it if this is one."""
        if self.kind == "matrix":
            return matrix(self.place, scalar, *self.shape)
        return vector(scalar, *self.shape) if self.kind == "vector" else scalar

    def __repr__(self) -> str:
        return self.name


boolean = Type("boolean", "integer")
i8, i16, i32, i64, i128 = (Type(f"i{bits}", "integer") for bits in (8, 16, 32, 64, 128))
u8, u16, u32, u64, u128 = (Type(f"u{bits}", "integer") for bits in (8, 16, 32, 64, 128))
f16, bf16, f32, f64 = (Type(name, "float") for name in ("f16", "bf16", "f32", "f64"))
e4m3, e5m2, e4m3_fnuz, e5m2_fnuz = (
    Type(name, "byte float") for name in ("e4m3", "e5m2", "e4m3_fnuz", "e5m2_fnuz")
)


def checked(type: Type, owner: str) -> Type:
    if not isinstance(type, Type):
        raise TypeError(f"{owner} needs a type such as ir.i32, not {type!r}")
    return type


def choice(name: str, what: str, *names: str) -> str:
    if name not in names:
        raise ValueError(f"{what} is one of {', '.join(map(repr, names))}, not {name!r}")
    return name


def _number(element: Type, owner: str) -> Type:
    if checked(element, owner).kind not in ("integer", "float", "byte float"):
        raise TypeError(f"{owner} is made of numbers, not of {element}")
    return element


def pointer(element: Type, space: str = "global") -> Type:
    choice(space, "a space", "global", "shared", "constant", "private", "generic")
    return Type(f"pointer({element}, {space!r})", "pointer", checked(element, "a pointer"), space)


def vector(element: Type, length: int) -> Type:
    name = f"vector({element}, {length})"
    return Type(name, "vector", _number(element, "a vector"), shape=(length,))


def array(element: Type, length: int) -> Type:
    name = f"array({element}, {length})"
    return Type(name, "array", checked(element, "an array"), shape=(length,))


def struct(name: str, /, **fields: Type) -> Type:
    return Type(name, "struct", fields=tuple((key, checked(fields[key], key)) for key in fields))


def matrix(role: str, element: Type, rows: int, columns: int) -> Type:
    """A matrix that a wave holds, for its role in `a @ b + accumulator`."""
    choice(role, "a role", "a", "b", "accumulator")
    name = f"matrix({role!r}, {element}, {rows}, {columns})"
    return Type(name, "matrix", _number(element, "a matrix"), role, (rows, columns))


@dataclasses.dataclass(frozen=True)
class Parameter:
    """It may stand for a parameter's type."""

    type: Type
    no_alias: bool = False
    by_address: bool = False
    alignment: int = 0


def restrict(pointer: Type) -> Parameter:
    """A pointer parameter that is `restrict`, as in C."""
    return Parameter(checked(pointer, "restrict"), no_alias=True)


def by_address(type: Type, alignment: int = 0) -> Parameter:
    """The host passes a `type`, and the kernel gets a pointer to it, to read through."""
    return Parameter(checked(type, "by_address"), by_address=True, alignment=alignment)


@dataclasses.dataclass(frozen=True)
class Global:
    """A variable of a module. `k.address` gives a pointer to it."""

    name: str
    address_type: Type
