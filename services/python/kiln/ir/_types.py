"""The builder's types. Unlike the IR's they know their sign, and what a pointer points to."""

import dataclasses

from kiln.v1 import ir_pb2


@dataclasses.dataclass(frozen=True, repr=False)
class Type:
    name: str
    # Of a pointer: the space, and the type that it points to.
    space: str = ""
    element: "Type | None" = None

    @property
    def is_float(self) -> bool:
        return self in (f16, bf16, f32, f64)

    @property
    def is_signed(self) -> bool:
        return self in (i8, i16, i32, i64)

    @property
    def integers(self) -> range:
        """What an integer type or `boolean` holds."""
        bits = 1 if self == boolean else int(self.name[1:])
        return range(-(1 << bits - 1), 1 << bits - 1) if self.is_signed else range(1 << bits)

    @property
    def message(self) -> ir_pb2.Type:
        if self.element is not None:
            return ir_pb2.Type(pointer=f"SPACE_{self.space.upper()}")
        name = "i1" if self == boolean else self.name.replace("u", "i")
        return ir_pb2.Type(scalar=f"SCALAR_{name.upper()}")

    def __repr__(self) -> str:
        return self.name


boolean = Type("boolean")
i8, i16, i32, i64 = Type("i8"), Type("i16"), Type("i32"), Type("i64")
u8, u16, u32, u64 = Type("u8"), Type("u16"), Type("u32"), Type("u64")
f16, bf16, f32, f64 = Type("f16"), Type("bf16"), Type("f32"), Type("f64")


def pointer(element: Type, space: str = "global") -> Type:
    """`space` is "global", "shared", "constant", "private" or "generic"."""
    return Type(f"pointer({element}, {space!r})", space, element)
