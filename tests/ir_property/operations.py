"""Adds any operation but a terminator, a builtin or assembly, with operands that suit it."""

from collections.abc import Callable, Sequence
from typing import Any

from kiln.v1 import ir_pb2

from tests.ir import builder, datatypes
from tests.ir.builder import Value
from tests.ir.datatypes import (
    CONSTANT,
    F16,
    F32,
    FLOATS,
    GENERIC,
    GLOBAL,
    I1,
    I8,
    I32,
    I64,
    I128,
    INTEGERS,
    PRIVATE,
    SHARED,
    Matrix,
    Pointer,
    Scalar,
    Type,
    Vector,
)
from tests.ir_property.choices import NUMBERS, POINTERS, Choices, has_memory_form

_BITS = (I1, *INTEGERS)
_NARROW = INTEGERS[:-1]
_ORDERINGS = ["relaxed", "acquire", "release", "acquire_release", "sequential"]
_MATH = """floor ceil trunc round round_even sqrt rsqrt cbrt exp exp2 expm1 log log2 log10 log1p
    sin cos tan asin acos atan sinh cosh tanh erf"""

# Operations whose operands share a type: how many they take, and of which scalars.
_UNIFORM: dict[str, tuple[int, Sequence[Scalar]]] = {
    op: (count, scalars)
    for ops, count, scalars in [
        ("add sub mul", 2, INTEGERS + FLOATS),
        ("neg abs", 1, INTEGERS + FLOATS),
        (_MATH, 1, FLOATS),
        ("div rem min max copy_sign pow atan2 lt le gt ge", 2, FLOATS),
        ("fma", 3, FLOATS),
        ("count_ones count_leading_zeros count_trailing_zeros reverse_bits", 1, INTEGERS),
        ("div_s div_u rem_s rem_u min_s min_u max_s max_u shl shr_s shr_u", 2, INTEGERS),
        ("funnel_shl funnel_shr extract_bits_s extract_bits_u", 3, INTEGERS),
        ("insert_bits", 4, INTEGERS),
        ("mul_wide_s mul_wide_u mul_high_s mul_high_u", 2, _NARROW),
        ("not", 1, _BITS),
        ("and or xor lt_s le_s gt_s ge_s lt_u le_u gt_u ge_u", 2, _BITS),
        ("eq ne", 2, NUMBERS),
    ]
    for op in ops.split()
}


class Operations:
    def __init__(
        self,
        choose: Choices,
        function: builder.Function,
        symbols: Sequence[Value],
        callees: Sequence[builder.Function],
    ) -> None:
        """The function's first parameter is a global pointer."""
        self.choose = choose
        self.f = function
        self.symbols = symbols
        self.callees = callees
        # The values whose definitions dominate the current block.
        self.scope = [*function.parameters, *symbols]

    def value(self, type: Type) -> Value:
        """An earlier value, a constant, or one that the optimizer cannot know."""
        known = [each for each in self.scope if each.type == type]
        if known and self.choose.chance(0.6):
            return self.choose.choice(known)
        if self.choose.chance(0.2):
            return self.f.constant(type, self.choose.literal(type, self.symbols))
        if not has_memory_form(type):
            return self.f.op("convert_u", self.value(datatypes.shaped_like(type, I8)), type=type)
        return self.f.load(type, self._memory(), access={"volatile": self.choose.chance(0.7)})

    def keep(self, value: Value) -> None:
        """Offers a value to later operations, and keeps the optimizer from dropping it."""
        self.scope.append(value)
        if not has_memory_form(value.type):
            value = self.f.op("convert_s", value, type=datatypes.shaped_like(value.type, I8))
        self.f.store(self._memory(), value, access={"volatile": True})

    def add(self, op: str) -> None:
        if (result := _EMITTERS[op](self, op)) is not None:
            self.keep(result)

    def _memory(self) -> Value:
        """Each thread's own in half of the cases: AMD compiles uniform values another way."""
        base = self.f.parameters[0]
        index = (
            self.f.thread_id() if self.choose.chance(0.5) else self.f.i32(self.choose.randrange(64))
        )
        return self.f.element(I128, base, index)

    def _pointer(self, spaces: Sequence[Pointer] = POINTERS) -> Value:
        return self.value(self.choose.choice(spaces))

    def _values(self, type: Type, count: int) -> list[Value]:
        return [self.value(type) for _ in range(count)]

    def _mask(self) -> list[Value]:
        return self._values(I64, self.choose.randint(0, 1))

    def _plain_access(self) -> dict[str, Any]:
        alignment = self.choose.choice([0, 0, 1, 2, 4, 16, 256])
        return {"alignment_bytes": alignment, "volatile": self.choose.chance(0.3)}

    def _atomic_access(self, orderings: Sequence[str]) -> ir_pb2.Access:
        scope = self.choose.choice(["block", "device", "system"])
        return builder.atomically(self.choose.choice(orderings), scope)

    def _combiner(self, type: Type, extra: str) -> str:
        scalar = datatypes.scalar_of(type)
        if scalar.is_float:
            return self.choose.choice(["add", extra, "min", "max"])
        arithmetic = [] if scalar == I1 else ["add", extra, "min_s", "min_u", "max_s", "max_u"]
        return self.choose.choice(["and", "or", "xor", *arithmetic])

    def uniform(self, op: str) -> Value:
        count, scalars = _UNIFORM[op]
        type = self.choose.number(scalars)
        if op in ("eq", "ne", "lt_u", "le_u", "gt_u", "ge_u") and self.choose.chance(0.4):
            type = self.choose.choice(POINTERS)
        if op.startswith("mul_wide") and datatypes.scalar_of(type) == I64:
            type = I64
        promise = op in ("add", "sub", "mul") and type in INTEGERS and self.choose.chance(0.5)
        return self.f.op(op, *self._values(type, count), no_overflow=promise)

    def permute(self, op: str) -> Value:
        return self.f.op(op, *self._values(I32, 3))

    def constant(self, op: str) -> Value:
        type = self.choose.type()
        return self.f.constant(type, self.choose.literal(type, self.symbols))

    def select(self, op: str) -> Value:
        type = self.choose.type()
        condition = datatypes.shaped_like(type, I1) if self.choose.chance(0.6) else I1
        return self.f.op(op, self.value(condition), *self._values(type, 2))

    def convert(self, op: str) -> Value:
        if op == "convert" and self.choose.chance(0.5):
            space = self.choose.choice(POINTERS)
            start, end = self.choose.choice([(space, GENERIC), (GENERIC, space), (space, space)])
            return self.f.op(op, self.value(start), type=end)
        source = self.choose.number(FLOATS if op == "convert" else NUMBERS)
        scalars = INTEGERS if datatypes.scalar_of(source).is_float else NUMBERS
        suitable = [s for s in scalars if s != I128 or not isinstance(source, Vector)]
        target = self.choose.choice(FLOATS if op == "convert" else suitable)
        return self.f.op(op, self.value(source), type=datatypes.shaped_like(source, target))

    def bitcast(self, op: str) -> Value:
        types: list[Type] = [self.choose.choice(POINTERS), I64]
        if self.choose.chance(0.7):
            bits = self.choose.choice([8, 16, 32, 48, 64, 128])
            types = [s for s in NUMBERS if s.bits == bits]
            types += [
                Vector(s, bits // s.bits) for s in NUMBERS if s.bits < bits and bits % s.bits == 0
            ]
        source, target = self.choose.sample(types, 2)
        return self.f.op(op, self.value(source), type=target)

    def build(self, op: str) -> Value:
        type = self.choose.composite()
        return self.f.op(op, *map(self.value, datatypes.parts(type)), type=type)

    def extract_or_insert(self, op: str) -> Value:
        type = self.choose.composite()
        indices, part = self.choose.path(type)
        operands = [self.value(type), *self._values(part, op == "insert")]
        if isinstance(type, Vector) and self.choose.chance(0.7):
            return self.f.op(op, *operands, self.value(I32))
        return self.f.op(op, *operands, indices=indices)

    def shuffle(self, op: str) -> Value:
        type = self.choose.vector()
        indices = self.choose.choices(range(2 * type.length), k=self.choose.randint(2, 9))
        return self.f.op(op, *self._values(type, 2), indices=indices)

    def reduce(self, op: str) -> Value:
        type = self.choose.vector()
        return self.f.op(op, self.value(type), combine=self._combiner(type, "mul"))

    def allocate(self, op: str) -> Value:
        # A count that turns out constant has to fit the stack.
        count = [self.f.op("and", self.value(I32), self.f.i32(15))][: self.choose.chance(0.4)]
        access = {"alignment_bytes": self.choose.choice([0, 1, 64])}
        return self.f.op(op, *count, type=self.choose.memory_type(), access=access)

    def element(self, op: str) -> Value:
        operands = [self._pointer(), self.value(self.choose.choice(INTEGERS))]
        type = self.choose.memory_type()
        return self.f.op(op, *operands, type=type, no_overflow=self.choose.chance(0.5))

    def field(self, op: str) -> Value:
        while not datatypes.parts(type := self.choose.memory_type()):
            pass
        return self.f.field(type, self._pointer(), *self.choose.path(type)[0])

    def load(self, op: str) -> Value:
        if self.choose.chance(0.3):
            access = self._atomic_access(["relaxed", "acquire", "sequential"])
            type = self.choose.choice(_NARROW + FLOATS)
            return self.f.load(type, self._pointer([GENERIC, GLOBAL, SHARED]), access=access)
        plain = {"read_only": True} if self.choose.chance(0.3) else self._plain_access()
        return self.f.load(self.choose.memory_type(), self._pointer(), access=plain)

    def store(self, op: str) -> None:
        if self.choose.chance(0.3):
            access = self._atomic_access(["relaxed", "release", "sequential"])
            value = self.value(self.choose.choice(_NARROW + FLOATS))
            self.f.store(self._pointer([GENERIC, GLOBAL, SHARED]), value, access=access)
        else:
            pointer = self._pointer([GENERIC, GLOBAL, SHARED, PRIVATE])
            value = self.value(self.choose.memory_type())
            self.f.store(pointer, value, access=self._plain_access())

    def atomic(self, op: str) -> Value:
        compares = op == "compare_exchange"
        type = self.choose.choice(_NARROW if compares else _NARROW + FLOATS)
        access = self._atomic_access(_ORDERINGS)
        access.volatile = self.choose.chance(0.2)
        fields: dict[str, Any] = {"combine": self._combiner(type, "sub")} if op == "atomic" else {}
        operands = [self._pointer([GENERIC, GLOBAL, SHARED]), *self._values(type, 1 + compares)]
        return self.f.op(op, *operands, access=access, **fields)

    def fence(self, op: str) -> None:
        self.f.do(op, access=self._atomic_access(_ORDERINGS[1:]))

    def grid(self, op: str) -> Value:
        return self.f.op(op, axis=self.choose.choice("xyz"))

    def register(self, op: str) -> Value:
        return self.f.op(op)

    def barrier(self, op: str) -> None:
        self.f.do(op, *(self._mask() if op == "wave_barrier" else []))

    def vote(self, op: str) -> Value:
        return self.f.op(op, self.value(I1), *self._mask())

    def wave_shuffle(self, op: str) -> Value:
        return self.f.op(op, self.value(self.choose.number()), self.value(I32), *self._mask())

    def wave_sum(self, op: str) -> Value:
        type = self.choose.number()
        return self.f.op(op, self.value(type), *self._mask(), combine=self._combiner(type, "mul"))

    def copy(self, op: str) -> None:
        if op == "copy_start":
            access = {"alignment_bytes": self.choose.choice([0, 1, 4, 16])}
            type = self.choose.number(INTEGERS + FLOATS)
            self.f.do(op, self.value(SHARED), self.value(GLOBAL), type=type, access=access)
        else:
            self.f.do(op, pending_groups=self.choose.randint(0, 2) if op == "copy_wait" else 0)

    def matrices(self, op: str) -> None:
        """A whole product, on the chips that have one."""
        body, after = self.f.block(), self.f.block()
        without = {"architectures": ["gfx1030"]}
        self.f.do("branch_if_target", edges=[after.edge(), body.edge()], condition=without)
        self.f.enter(body)
        rows, columns, depth = self.choose.choices([16, 32], k=3)
        types = [Matrix("a", F16, rows, depth), Matrix("b", F16, depth, columns)]
        types.append(Matrix("accumulator", F32, rows, columns))

        def layout() -> dict[str, Any]:
            access = {"alignment_bytes": self.choose.choice([0, 4, 16])}
            return {"column_major": self.choose.chance(0.5), "access": access}

        spaces = [GENERIC, GLOBAL, SHARED]
        operands = [
            self.f.op("matrix_load", self._pointer(spaces), self.value(I32), type=each, **layout())
            for each in types
        ]
        product = self.f.op("matrix_multiply", *operands)
        self.f.do("matrix_store", self._pointer(spaces), product, self.value(I32), **layout())
        self.f.branch(after)
        self.f.enter(after)

    def call(self, op: str) -> Value | None:
        fields: dict[str, Any] = {}
        if self.callees and self.choose.chance(0.6):
            callee = self.choose.choice(self.callees)
            address, result = callee.address, callee.result
            types = [each.type for each in callee.parameters]
        else:
            # Loaded, since a known function would have to have this signature.
            address = self.f.load(GENERIC, self._memory(), access={"volatile": True})
            result = self.choose.type() if self.choose.chance(0.8) else None
            types = [self.choose.type() for _ in range(self.choose.randint(0, 3))]
            fields = {"type": result} if result else {}
        if result is None:
            self.f.do(op, address, *map(self.value, types))
            return None
        return self.f.op(op, address, *map(self.value, types), gives=result, **fields)

    def print(self, op: str) -> None:
        conversions: list[tuple[str, Type]] = [("%-4d", I32), ("%c", I32), ("%#llx", I64)]
        conversions += [("%8.3g", type) for type in FLOATS]
        conversions += [(c, type) for c in ["%p", "%s"] for type in [GENERIC, GLOBAL, CONSTANT]]
        chosen = self.choose.choices(conversions, k=self.choose.randint(0, 3))
        text = "100%% ".join(conversion for conversion, _ in chosen)
        self.f.do(op, *(self.value(type) for _, type in chosen), format=text)


_GROUPS: dict[str, Callable[[Operations, str], Value | None]] = {
    " ".join(_UNIFORM): Operations.uniform,
    "permute_bytes": Operations.permute,
    "constant": Operations.constant,
    "select": Operations.select,
    "convert convert_s convert_u": Operations.convert,
    "bitcast": Operations.bitcast,
    "build": Operations.build,
    "extract insert": Operations.extract_or_insert,
    "shuffle": Operations.shuffle,
    "reduce": Operations.reduce,
    "allocate": Operations.allocate,
    "element": Operations.element,
    "field": Operations.field,
    "load": Operations.load,
    "store": Operations.store,
    "atomic exchange compare_exchange": Operations.atomic,
    "fence": Operations.fence,
    "thread_id block_id block_size grid_size": Operations.grid,
    "lane_id wave_size clock": Operations.register,
    "barrier wave_barrier": Operations.barrier,
    "wave_ballot wave_any wave_all": Operations.vote,
    "wave_shuffle wave_shuffle_up wave_shuffle_down wave_shuffle_xor": Operations.wave_shuffle,
    "wave_reduce wave_scan": Operations.wave_sum,
    "copy_start copy_commit copy_wait": Operations.copy,
    "matrix_multiply": Operations.matrices,
    "call": Operations.call,
    "print": Operations.print,
}
_EMITTERS = {op: emit for ops, emit in _GROUPS.items() for op in ops.split()}

OPS = list(_EMITTERS)
# Those with the most combinations of types and fields.
VARIED_OPS = [
    "select",
    "convert",
    "convert_s",
    "convert_u",
    "bitcast",
    "extract",
    "insert",
    "allocate",
    "load",
    "store",
    "atomic",
    "compare_exchange",
    "call",
    "eq",
]
