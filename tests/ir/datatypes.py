"""Kiln IR's types as Python values."""

import dataclasses

from kiln.v1 import ir_pb2


@dataclasses.dataclass(frozen=True)
class Scalar:
    name: str
    bits: int

    @property
    def is_float(self) -> bool:
        return not self.name.startswith("i")

    def __str__(self) -> str:
        return self.name


@dataclasses.dataclass(frozen=True)
class Pointer:
    space: str

    def __str__(self) -> str:
        return self.space


@dataclasses.dataclass(frozen=True)
class Vector:
    element: Scalar
    length: int

    def __str__(self) -> str:
        return f"{self.element}x{self.length}"


@dataclasses.dataclass(frozen=True)
class Array:
    element: "Type"
    length: int

    def __str__(self) -> str:
        return f"{self.element}_array{self.length}"


@dataclasses.dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple["Type", ...]

    def __str__(self) -> str:
        return self.name


@dataclasses.dataclass(frozen=True)
class Matrix:
    role: str
    element: Scalar
    rows: int
    columns: int
    encoding: str = "unspecified"

    def __str__(self) -> str:
        return f"{self.role}_{self.element}_{self.rows}x{self.columns}"


Type = Scalar | Pointer | Vector | Array | Struct | Matrix

I1, I8, I16, I32, I64, I128 = (Scalar(f"i{bits}", bits) for bits in [1, 8, 16, 32, 64, 128])
F16, BF16, F32, F64 = Scalar("f16", 16), Scalar("bf16", 16), Scalar("f32", 32), Scalar("f64", 64)
INTEGERS = (I8, I16, I32, I64, I128)
FLOATS = (F16, BF16, F32, F64)
GENERIC, GLOBAL, SHARED = Pointer("generic"), Pointer("global"), Pointer("shared")
CONSTANT, PRIVATE = Pointer("constant"), Pointer("private")


def parts(type: Type) -> tuple[Type, ...]:
    """The types of the elements or fields. A scalar or a pointer has none."""
    if isinstance(type, Vector | Array):
        return (type.element,) * type.length
    return type.fields if isinstance(type, Struct) else ()


def scalar_of(type: Type) -> Scalar:
    """The type itself, or a vector's element."""
    scalar = type.element if isinstance(type, Vector) else type
    assert isinstance(scalar, Scalar), type
    return scalar


def shaped_like(type: Type, element: Scalar) -> Type:
    """`element`, or a vector of it if `type` is a vector."""
    return Vector(element, type.length) if isinstance(type, Vector) else element


def message(type: Type) -> ir_pb2.Type:
    match type:
        case Scalar(name):
            return ir_pb2.Type(scalar="SCALAR_" + name.upper())
        case Pointer(space):
            return ir_pb2.Type(pointer="SPACE_" + space.upper())
        case Vector(element, length):
            return ir_pb2.Type(vector={"element": message(element).scalar, "length": length})
        case Array(element, length):
            return ir_pb2.Type(array={"element": message(element), "length": length})
        case Struct(name):
            return ir_pb2.Type(struct=name)
        case Matrix(role, element, rows, columns, encoding):
            names = {
                "role": f"MATRIX_ROLE_{role.upper()}",
                "encoding": f"ENCODING_{encoding.upper()}",
            }
            shape = {"rows": rows, "columns": columns}
            return ir_pb2.Type(matrix={"element": message(element).scalar, **names, **shape})
