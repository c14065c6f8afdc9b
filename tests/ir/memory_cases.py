"""Layout, loads and stores in each space, the stack, globals and kernel parameters."""

import functools
from typing import Any

from tests.ir import layout
from tests.ir.aggregate_cases import INNER, NESTED, WIDE
from tests.ir.builder import Value
from tests.ir.datatypes import (
    BF16,
    CONSTANT,
    F16,
    F32,
    F64,
    FLOATS,
    GENERIC,
    GLOBAL,
    I1,
    I8,
    I16,
    I32,
    I64,
    I128,
    INTEGERS,
    SHARED,
    Array,
    Struct,
    Type,
    Vector,
)
from tests.ir.probe import Probe, Program

_VECTORS = [Vector(I8, 3), Vector(F16, 2), Vector(BF16, 4), Vector(F32, 3), Vector(I64, 4)]
_TYPES: list[Type] = [I1, *INTEGERS, *FLOATS, *_VECTORS, Array(I16, 3), WIDE, NESTED]


def _distance(k: Probe, start: Value, end: Value) -> Value:
    return k.op("sub", k.op("bitcast", end, type=I64), k.op("bitcast", start, type=I64))


def _add_layout(program: Program) -> None:
    with program.probe("layout") as k:
        base = k.parameters[0]
        for type in _TYPES:
            k.expect(
                f"size of {type}", _distance(k, base, k.element(type, base, 1)), layout.size(type)
            )
            after_byte = k.field(Struct(f"byte_and_{type}", (I8, type)), base, 1)
            k.expect(f"alignment of {type}", _distance(k, base, after_byte), layout.alignment(type))
        for type, path, offset in [(WIDE, [1], 16), (NESTED, [1, 1, 2], 48), (NESTED, [4, 1], 112)]:
            k.expect(
                f"field {path} of {type}", _distance(k, base, k.field(type, base, *path)), offset
            )
        for integer in INTEGERS:
            moved = k.element(INNER, base, k.given(integer, -3))
            k.expect(f"element at a negative {integer}", _distance(k, base, moved), -72)
        far = k.element(F64, base, k.given(I32, 2**31 - 1))
        k.expect("element beyond 4 GiB", _distance(k, base, far), 8 * (2**31 - 1))
        array = k.operand_address(Array(I32, 3), [5, 6, 7])
        last = k.op("element", array, k.given(I32, 2), type=I32, no_overflow=True)
        k.expect("element inside its object", k.load(I32, last), 7)
        for op, wanted in {"eq": 0, "ne": 1, "lt_u": 1, "le_u": 1, "gt_u": 0, "ge_u": 0}.items():
            k.expect(f"{op} of pointers", k.op(op, array, last), wanted)


def _add_accesses(program: Program) -> None:
    volatile = {"volatile": True}
    with program.probe("accesses", 2) as k:
        for type in _TYPES:
            value = functools.partial(layout.sample, type)
            source = k.operand_address(type, value)
            k.expect("read-only load", k.load(type, source, access={"read_only": True}), value)
            loaded = k.load(type, k.op("convert", source, type=GENERIC), access=volatile)
            k.store(k.slot("volatile copy", type, value), loaded, access=volatile)

            shared = program.module.variable(f"shared_{type}", SHARED, Array(type, 2))
            own = {
                "shared": k.element(type, shared, k.thread),
                "stack": k.op("allocate", type=type),
            }
            for name, address in own.items():
                k.store(address, loaded, access=volatile)
                generic = k.op("convert", address, type=GENERIC)
                k.expect(f"through {name} memory", k.load(type, generic, access=volatile), value)

    unaligned: list[Type] = [I16, I32, I64, I128, F64, Vector(F32, 4)]
    with program.probe("unaligned") as k:
        for type in unaligned:
            content = list(layout.encode(type, layout.sample(type, 3)))
            padded = Array(I8, len(content) + 2)
            source = k.element(I8, k.operand_address(padded, [1, *content, 2]), 1)
            target = k.slot(f"unaligned {type} in", padded, [9, *content, 9], [9] * padded.length)
            copied = k.load(type, source, access={"alignment_bytes": 1})
            k.store(k.element(I8, target, 1), copied, access={"alignment_bytes": 1})


def _add_shared_memory(program: Program) -> None:
    module = program.module
    fixed = module.variable("fixed", SHARED, Array(I16, 96), alignment_bytes=64)
    dynamic = module.variable("dynamic", SHARED, I64, dynamic=True)
    alias = module.variable("alias", SHARED, I32, dynamic=True)

    def mirrored(thread: int) -> int:
        return thread // 96 * 96 + 95 - thread % 96

    with program.probe("shared_memory", 96, grid=(2, 1, 1), dynamic_shared_bytes=96 * 8) as k:
        own = k.thread_id()
        k.store(k.element(I16, fixed, own), k.given(I16, lambda t: 3 * t))
        k.store(k.element(I64, dynamic, own), k.given(I64, lambda t: t << 32 | 7))
        k.do("barrier")
        other = k.op("sub", k.i32(95), own)
        k.expect("static", k.load(I16, k.element(I16, fixed, other)), lambda t: 3 * mirrored(t))
        high = k.element(I32, k.element(I64, alias, other), 1)
        k.expect("dynamic, by another name", k.load(I32, high), mirrored)
        k.expect("aligned", k.op("and", k.op("bitcast", fixed, type=I64), k.constant(I64, 63)), 0)


def _add_stack(program: Program) -> None:
    with program.probe("fixed_stack", 8) as k:
        squares = k.op("allocate", type=Array(I32, 8), access={"alignment_bytes": 64})
        total = k.op("allocate", type=I32)
        k.store(total, k.i32(0))
        with k.loop(k.given(I32, 8)) as i:
            k.store(k.element(I32, squares, i), k.op("mul", i, i))
            same = k.op("allocate", type=I32)
            with k.when(k.op("ne", i, k.i32(0))):
                k.store(total, k.op("add", k.load(I32, total), k.load(I32, same)))
            k.store(same, i)
        k.expect("indexed", k.load(I32, k.element(I32, squares, k.thread)), lambda t: t * t)
        k.expect("one slot in a loop", k.load(I32, total), sum(range(7)))
        k.expect("aligned", k.op("and", k.op("bitcast", squares, type=I64), k.constant(I64, 63)), 0)

    with program.probe("dynamic_stack", 8) as k:
        count = k.given(I32, lambda t: t + 1)
        kept = k.op("allocate", type=Array(GENERIC, 3))
        with k.loop(k.given(I32, 3)) as turn:
            memory = k.op("allocate", count, type=I64)
            k.store(k.element(GENERIC, kept, turn), k.op("convert", memory, type=GENERIC))
            with k.loop(count) as i:
                number = k.op("add", k.op("mul", turn, k.i32(100)), i)
                k.store(k.element(I64, memory, i), k.op("convert_u", number, type=I64))
        for each in range(3):
            last = k.element(I64, k.load(GENERIC, k.element(GENERIC, kept, each)), k.thread)
            k.expect(
                f"allocation {each}", k.load(I64, last), functools.partial(int.__add__, 100 * each)
            )


def _add_globals(program: Program) -> None:
    module = program.module
    with program.probe("globals") as k:
        # Volatile, so that the values come from the binary's data.
        read = functools.partial(k.load, access={"volatile": True})
        for space in [GLOBAL, CONSTANT]:
            for type in _TYPES:
                value = layout.sample(type, 4)
                variable = module.variable(f"{space}_{type}", space, type, value, exported=True)
                k.expect(f"initialized {space}", read(type, variable), value)
            table = module.variable(f"{space}_table", space, Array(I16, 3), b"\1\0\2\0\3\1")
            k.expect(f"{space} data", k.load(I16, k.element(I16, table, k.given(I32, 2))), 0x103)
            both = Struct(f"{space}_pointers", (I8, space, GENERIC))
            pointers = module.variable(
                f"to_{space}", GLOBAL, both, [1, table, table], exported=True
            )
            for index, pointer in [(1, space), (2, GENERIC)]:
                address = read(pointer, k.field(both, pointers, index))
                k.expect(f"{pointer} address of a {space}", k.load(I16, address), 1)
        blank = module.variable("blank", GLOBAL, WIDE, alignment_bytes=256)
        k.expect("no initializer", read(WIDE, blank), [0, 0])
        k.store(k.field(WIDE, blank, 1), k.given(I128, -9))
        k.expect("written", read(WIDE, blank), [0, -9])
        k.expect("aligned", k.op("and", k.op("bitcast", blank, type=I64), k.constant(I64, 255)), 0)


# A byte between the others shows each one's alignment.
PARAMETERS: list[Type] = [I1, I128, I8, WIDE, F16, Vector(F32, 3), BF16, NESTED, I8, Vector(I8, 3)]
PARAMETERS += [Array(I16, 3), F64, I8, Vector(I64, 4), I16, Vector(F16, 2), I8, INNER, F32, I64]


def _add_parameters(program: Program) -> None:
    by_value: list[tuple[Type, Any]] = [(t, layout.sample(t, i)) for i, t in enumerate(PARAMETERS)]
    with program.probe("parameters", by_value=by_value) as k:
        for parameter, (_, value) in zip(k.parameters[2:], by_value, strict=True):
            k.expect("parameter", parameter, value)


def program() -> Program:
    result = Program("memory")
    for add in [
        _add_layout,
        _add_accesses,
        _add_shared_memory,
        _add_stack,
        _add_globals,
        _add_parameters,
    ]:
        add(result)
    return result
