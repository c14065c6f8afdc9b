"""Branches, calls, printing, trapping and linking."""

import functools
import math

from tests.ir import layout
from tests.ir.aggregate_cases import NESTED, WIDE
from tests.ir.builder import Function, Module, Value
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
    Array,
    Scalar,
    Type,
    Vector,
)
from tests.ir.probe import Probe, Program

_PASSED: list[Type] = [I1, *INTEGERS, *FLOATS, WIDE, NESTED, Array(I16, 3)]
_PASSED += [Vector(F32, 4), Vector(I8, 3), Vector(F16, 2), Vector(I64, 3), Vector(I1, 4)]


def _check_switch(k: Probe, type: Scalar) -> None:
    least = -(1 << (type.bits - 1))
    values = [0, 1, 2, 3, -1, least, ~least, 77]
    join = k.block(I32)
    ways = {10: [0, 2], 20: [-1], 30: [least, 1], 40: [~least]}
    edges = [join.edge(k.i32(result), cases=cases) for result, cases in ways.items()]
    k.do("switch", k.given(type, values.__getitem__), edges=[*edges, join.edge(k.i32(50))])
    k.expect(f"switch on {type}", k.enter(join)[0], [10, 30, 10, 50, 20, 30, 40, 50].__getitem__)


def _add_branches(program: Program) -> None:
    with program.probe("branches", 8) as k:
        for type in [I8, I16, I32, I64]:
            _check_switch(k, type)

        join = k.block(I32)
        edges = [join.edge(k.i32(1)), join.edge(k.i32(2))]
        k.do("branch_if", k.given(I1, lambda t: t % 2), edges=edges)
        k.expect("two edges to one block", k.enter(join)[0], lambda t: 2 - t % 2)

        # The parameters take their values at once. The exit stands before the loop.
        done, head = k.block(I32), k.block(I32, I32, I32)
        k.branch(head, k.given(I32, 5), k.given(I32, 9), k.thread)
        a, b, left = k.enter(head)
        again = head.edge(b, a, k.op("sub", left, k.i32(1)))
        k.do("branch_if", k.op("eq", left, k.i32(0)), edges=[done.edge(a), again])
        k.expect("swapping loop", k.enter(done)[0], lambda t: 9 if t % 2 else 5)

        # A loop with two entries.
        blocks, out = [k.block(I32), k.block(I32)], k.block(I32)
        k.do("branch_if", k.given(I1, lambda t: t % 2), edges=[e.edge(k.thread) for e in blocks])
        for this, following, step in [(blocks[0], blocks[1], 3), (blocks[1], blocks[0], 10)]:
            total = k.op("add", k.enter(this)[0], k.i32(step))
            more = k.op("lt_u", total, k.i32(30))
            k.do("branch_if", more, edges=[following.edge(total), out.edge(total)])
        k.expect("irreducible loop", k.enter(out)[0], [36, 30, 38, 32, 30, 31, 32, 33].__getitem__)

        never, rest = k.block(), k.block()
        k.do("branch_if", k.given(I1, 0), edges=[never.edge(), rest.edge()])
        k.enter(never)
        k.do("unreachable")
        k.enter(rest)
        early, late = k.block(), k.block()
        reached = k.slot("after an early return", I32, lambda t: int(t >= 3), 0)
        k.do("branch_if", k.op("lt_u", k.thread, k.i32(3)), edges=[early.edge(), late.edge()])
        k.enter(early)
        k.ret()
        k.enter(late)
        k.store(reached, k.i32(1))


def holds(k: Function, **condition: object) -> Value:
    """1 or 0, by OP_BRANCH_IF_TARGET."""
    join = k.block(I32)
    edges = [join.edge(k.i32(1)), join.edge(k.i32(0))]
    k.do("branch_if_target", edges=edges, condition=condition)
    return k.enter(join)[0]


def _add_calls(program: Program) -> None:
    def second_for_odd(type: Type, thread: int) -> object:
        return layout.sample(type, 1 + thread % 2)

    module = program.module
    with program.probe("calls", 2) as k:
        odd = k.given(I1, lambda t: t % 2)
        for type in _PASSED:
            callees = []
            for index in [0, 2]:
                name = f"argument{index}_{type}"
                callee = module.function(name, type, I8, type, result=type, no_inline=True)
                callee.ret(callee.parameters[index])
                callees.append(callee)
            first, second = (k.given(type, layout.sample(type, seed)) for seed in [1, 2])
            arguments = [first, k.given(I8, 3), second]
            k.expect("direct call", k.call(callees[1], *arguments), layout.sample(type, 2))
            pointer = k.op("select", odd, callees[1].address, callees[0].address)
            result = k.op("call", pointer, *arguments, type=type)
            k.expect("indirect call", result, functools.partial(second_for_odd, type))

    setters = [module.function(f"set{number}", GENERIC) for number in range(3)]
    for number, setter in enumerate(setters):
        setter.store(setter.parameters[0], setter.i32(100 + number))
        setter.ret()
    table = module.variable("setters", CONSTANT, Array(GENERIC, 3), [s.address for s in setters])
    with program.probe("table_of_functions", 3) as k:
        target = k.op("convert", k.slot("indirect", I32, lambda t: 100 + t), type=GENERIC)
        k.do("call", k.load(GENERIC, k.element(GENERIC, table, k.thread)), target)
        k.do("call", setters[1].address, k.op("convert", k.slot("direct", I32, 101), type=GENERIC))


def _add_recursion(program: Program) -> None:
    # f(n) = {n, n! << 70}, through two functions that call each other.
    ping, pong = (
        program.module.function(n, I8, result=WIDE, no_inline=True) for n in ["ping", "pong"]
    )
    for f, other in [(ping, pong), (pong, ping)]:
        [n] = f.parameters
        base, step = f.block(), f.block()
        f.do("branch_if", f.op("eq", n, f.constant(I8)), edges=[base.edge(), step.edge()])
        f.enter(base)
        f.ret(f.constant(WIDE, [0, 1 << 70]))
        f.enter(step)
        below = f.op("extract", f.call(other, f.op("sub", n, f.constant(I8, 1))), indices=[1])
        f.ret(f.op("build", n, f.op("mul", below, f.op("convert_u", n, type=I128)), type=WIDE))
    with program.probe("recursion", 5) as k:
        result = k.call(ping, k.given(I8, lambda t: t))
        k.expect("factorial", result, lambda t: [t, math.factorial(t) << 70])


def _add_printing(program: Program) -> None:
    lines: list[tuple[str, list[tuple[Scalar, float]], str]] = [
        ("plain, 100%%", [], "plain, 100%"),
        (
            "%d %i %u %o %x %X %c",
            [(I32, n) for n in [-5, 6, -1, 8, 255, 255, 65]],
            "-5 6 4294967295 10 ff FF A",
        ),
        (
            "%d %lld %llu %llx",
            [(I32, 1), (I64, -(2**40)), (I64, -1), (I64, 2**63)],
            f"1 {-(2**40)} {2**64 - 1} 8000000000000000",
        ),
        (
            "%f %.2e %g %G",
            [(F16, 1.5), (BF16, -0.25), (F32, 1024.0), (F64, 1e-10)],
            "1.500000 -2.50e-01 1024 1E-10",
        ),
        (
            "%5d|%-5d|%+d|%#06x|%8.3f",
            [*[(I32, 42)] * 4, (F64, math.pi)],
            "   42|42   |+42|0x002a|   3.142",
        ),
        ("%d," * 31, [(I32, n) for n in range(31)], "".join(f"{n}," for n in range(31))),
    ]
    printed = "".join(text + "\n" for _, _, text in lines) + "kiln oven 0x1234\n"
    with program.probe("printing", printed=printed) as k:
        for format, arguments, _ in lines:
            k.do("print", *(k.given(*each) for each in arguments), format=format + "\n")
        word = program.module.variable("word", CONSTANT, Array(I8, 5), b"kiln\0")
        loaded = k.operand_address(Array(I8, 5), list(b"oven\0"))
        pointer = k.op("bitcast", k.given(I64, 0x1234), type=GENERIC)
        k.do("print", word, loaded, pointer, format="%s %s %p\n")


def _add_traps(program: Program) -> None:
    for name, culprit in [("trap_not_reached", 99), ("trap", 37)]:
        with program.probe(name, 64, traps=culprit < 64) as k:
            bad, good = k.block(), k.block()
            guilty = k.op("eq", k.thread, k.given(I32, culprit))
            k.do("branch_if", guilty, edges=[bad.edge(), good.edge()])
            k.enter(bad)
            k.do("trap")
            k.enter(good)
            k.expect("went on", k.thread, lambda t: t)


def program() -> Program:
    result = Program("control")
    for add in [_add_branches, _add_calls, _add_recursion, _add_printing, _add_traps]:
        add(result)
    return result


def linked_program() -> Program:
    """Each module has a `helper` and a `factor` of its own, which must stay apart."""

    def add_helper(module: Module, factor: int) -> Function:
        variable = module.variable("factor", GLOBAL, I128, factor)
        helper = module.function("helper", I128, result=I128, no_inline=True)
        helper.ret(helper.op("mul", helper.parameters[0], helper.load(I128, variable)))
        return helper

    result, library = Program("linked"), Module()
    result.libraries.append(library)
    scale = library.function("scale", WIDE, result=WIDE, exported=True)
    [pair] = scale.parameters
    scaled = scale.call(add_helper(library, 3), scale.op("extract", pair, indices=[1]))
    scale.ret(scale.op("insert", pair, scaled, indices=[1]))

    declared = result.module.function("scale", WIDE, result=WIDE)
    with result.probe("two_modules") as k:
        k.expect("the library's", k.call(declared, k.given(WIDE, [4, 1 << 90])), [4, 3 << 90])
        k.expect("its own", k.call(add_helper(result.module, 5), k.given(I128, 7)), 35)
    return result
