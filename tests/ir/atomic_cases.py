"""Atomic operations: each one's result, each ordering and scope, and many threads at once."""

import functools
import itertools
import math
from collections.abc import Callable
from typing import Any

from tests.ir import float_cases, integer_cases, layout
from tests.ir.builder import Value, atomically
from tests.ir.datatypes import (
    FLOATS,
    GENERIC,
    GLOBAL,
    I8,
    I16,
    I32,
    I64,
    SHARED,
    Array,
    Pointer,
    Scalar,
)
from tests.ir.probe import Probe, Program

ORDERINGS = ["relaxed", "acquire", "release", "acquire_release", "sequential"]
SCOPES = ["block", "device", "system"]

_TYPES = [I8, I16, I32, I64, *FLOATS]
_THREADS = 8


def _models(type: Scalar) -> dict[str, Callable[..., Any]]:
    if type.is_float:
        return {op: float_cases.binary_models(type)[op] for op in ["add", "sub", "min", "max"]}
    combines = ["add", "sub", "and", "or", "xor", "min_s", "min_u", "max_s", "max_u"]
    return {op: integer_cases.binary_models(type)[op] for op in combines}


class _Cell:
    """A number for each thread, side by side, so that narrow ones share a word."""

    def __init__(self, k: Probe, type: Scalar, space: Pointer) -> None:
        self._k, self._type, self._space = k, type, space
        self._old = [layout.sample(type, 13 * t) for t in range(_THREADS)]
        self._new = [layout.sample(type, 90 - 11 * t) for t in range(_THREADS)]
        if type.is_float:
            self._old[0] = self._new[1] = math.nan
        self._initial = k.given(type, self._old.__getitem__)
        self._operand = k.given(type, self._new.__getitem__)
        place = SHARED if space == SHARED else GLOBAL
        memory = k.module.variable(f"{k.address.name}_{space}", place, Array(type, _THREADS))
        own = k.element(type, memory, k.thread)
        # Through an integer, so that the optimizer cannot tell where a generic pointer points.
        if space == GENERIC:
            bits = k.op("bitcast", k.op("convert", own, type=GENERIC), type=I64)
            own = k.op("bitcast", k.op("xor", bits, k.given(I64, 0)), type=GENERIC)
        self._address = own

    def update(self, combine: str, ordering: str, scope: str) -> None:
        model = _models(self._type)[combine]
        self._check("atomic", [], model, ordering, scope, combine=combine)

    def exchange(self, ordering: str, scope: str) -> None:
        self._check("exchange", [], lambda _, new: new, ordering, scope)

    def compare_exchange(self, ordering: str, scope: str) -> None:
        expected = self._k.given(
            self._type, lambda t: self._old[t] ^ (t % 2 << self._type.bits - 1)
        )
        matching = self._old[::2]
        self._check(
            "compare_exchange", [expected], lambda a, b: b if a in matching else a, ordering, scope
        )

    def store_and_load(self, storing: str, loading: str, scope: str) -> None:
        self._k.store(self._address, self._operand, access=atomically(storing, scope))
        loaded = self._k.load(self._type, self._address, access=atomically(loading, scope))
        self._k.expect(f"{storing} store, {loading} load, {scope}", loaded, self._new.__getitem__)

    def _check(
        self,
        op: str,
        more: list[Value],
        model: Callable[..., Any],
        ordering: str,
        scope: str,
        **fields: Any,
    ) -> None:
        k, label = self._k, " ".join([op, *fields.values(), ordering, scope, str(self._space)])
        k.store(self._address, self._initial)
        access = atomically(ordering, scope)
        old = k.op(op, self._address, *more, self._operand, access=access, **fields)
        k.expect(f"{label}: old", old, self._old.__getitem__)
        new = k.load(self._type, self._address)
        k.expect(f"{label}: new", new, lambda t: model(self._old[t], self._new[t]))


def _add_operations(program: Program, type: Scalar) -> None:
    orderings = itertools.cycle(ORDERINGS)
    with program.probe(f"on_{type}", _THREADS) as k:
        for space, scope in zip([SHARED, GLOBAL, GENERIC], SCOPES, strict=True):
            cell = _Cell(k, type, space)
            for combine in _models(type):
                cell.update(combine, next(orderings), scope)
            cell.exchange(next(orderings), scope)
            if not type.is_float:
                cell.compare_exchange(next(orderings), scope)
            cell.store_and_load("release", "acquire", scope)


def _add_orderings(program: Program) -> None:
    with program.probe("orderings", _THREADS) as k:
        cell = _Cell(k, I32, GLOBAL)
        for scope in SCOPES:
            for ordering in ORDERINGS:
                cell.update("add", ordering, scope)
                cell.exchange(ordering, scope)
                cell.compare_exchange(ordering, scope)
                if ordering != "relaxed":
                    k.do("fence", access=atomically(ordering, scope))
            for pair in [("relaxed",) * 2, ("release", "acquire"), ("sequential",) * 2]:
                cell.store_and_load(pair[0], pair[1], scope)


def _add_contention(program: Program) -> None:
    with program.probe("contention", 80, grid=(3, 1, 1)) as k:
        for type, scope in itertools.product(_TYPES, ["device", "system"]):
            number: Callable[[int], float] = float if type.is_float else int
            total = k.common_slot(f"sum, {scope}", type, number(240), number(0))
            access = atomically("relaxed", scope)
            k.do("atomic", total, k.given(type, number(1)), combine="add", access=access)

        total = k.common_slot("sum by compare_exchange", I32, sum(range(240)), 0)
        retry, done = k.block(I32), k.block()
        k.branch(retry, k.i32(0))
        [guess] = k.enter(retry)
        wanted = k.op("add", guess, k.thread)
        seen = k.op("compare_exchange", total, guess, wanted, access=atomically("relaxed"))
        k.do("branch_if", k.op("eq", seen, guess), edges=[done.edge(), retry.edge(seen)])
        k.enter(done)

        # Whoever draws the last ticket sees what all others wrote before they drew.
        written = program.module.variable("written", GLOBAL, Array(I32, 240))
        tickets = k.common_slot("tickets", I32, 240, 0)
        gathered = k.common_slot("published by the others", I32, sum(range(240)), 0)
        k.store(k.element(I32, written, k.thread), k.thread)
        draw = functools.partial(k.op, "atomic", combine="add")
        ticket = draw(tickets, k.i32(1), access=atomically("acquire_release"))
        with k.when(k.op("eq", ticket, k.i32(239))), k.loop(k.given(I32, 240)) as i:
            each = k.load(I32, k.element(I32, written, i))
            k.store(gathered, k.op("add", k.load(I32, gathered), each))


def program() -> Program:
    result = Program("atomics")
    for type in _TYPES:
        _add_operations(result, type)
    _add_orderings(result)
    _add_contention(result)
    return result
