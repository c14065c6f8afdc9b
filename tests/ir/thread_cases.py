"""Ids and sizes, and the operations among the lanes of a wave."""

import functools
import math
from collections.abc import Callable
from typing import Any

from tests.ir import control_cases, layout
from tests.ir.builder import Value
from tests.ir.datatypes import (
    F16,
    F32,
    FLOATS,
    I1,
    I8,
    I32,
    I64,
    INTEGERS,
    SHARED,
    Array,
    Type,
    Vector,
)
from tests.ir.probe import ANY, Probe, Program

_SHUFFLED: list[Type] = [*INTEGERS, *FLOATS, Vector(I8, 3), Vector(F16, 2), Vector(F32, 3)]


def _add_ids(program: Program, wave: int) -> None:
    block, grid = (7, 5, 3), (2, 4, 6)
    extents = block + grid

    def coordinate(index: int, thread: int) -> int:
        return thread // math.prod(extents[:index]) % extents[index]

    with program.probe("ids", block, grid) as k:
        for i, axis in enumerate("xyz"):
            for op, wanted in [
                ("thread_id", functools.partial(coordinate, i)),
                ("block_id", functools.partial(coordinate, 3 + i)),
                ("block_size", block[i]),
                ("grid_size", grid[i]),
            ]:
                k.expect(f"{op} {axis}", k.op(op, axis=axis), wanted)
        k.expect("lane_id", k.op("lane_id"), lambda t: t % math.prod(block) % wave)

    with program.probe("target_and_clock") as k:
        k.expect("wave_size", k.op("wave_size"), wave)
        for size in [32, 64]:
            k.expect(f"has waves of {size}", control_cases.holds(k, wave_size=size), size == wave)
        k.expect("is a gfx900", control_cases.holds(k, architectures=["gfx900"]), 0)
        start = k.op("clock")
        with k.loop(k.given(I32, 5000)):
            k.load(I8, k.parameters[0], access={"volatile": True})
        k.expect(
            "clock advances", k.op("gt_s", k.op("sub", k.op("clock"), start), k.constant(I64)), 1
        )


class _Waves:
    """Checks wave operations that the threads for which `active` holds run together."""

    def __init__(self, k: Probe, wave: int, active: Callable[[int], bool], *mask: Value) -> None:
        self._k, self._wave, self._active, self._mask = k, wave, active, mask

    def check_votes(self) -> None:
        predicates: dict[str, Callable[[int], bool]] = {
            "none": lambda _: False,
            "every": lambda _: True,
            "some": lambda t: t % 5 in (1, 2),
            "one": lambda t: t == self._wave - 2,
            "all but one": lambda t: t != self._wave - 2,
        }
        summaries: dict[str, Callable[[dict[int, bool]], int]] = {
            "wave_ballot": lambda votes: sum(vote << lane for lane, vote in votes.items()),
            "wave_any": lambda votes: any(votes.values()),
            "wave_all": lambda votes: all(votes.values()),
        }

        def wanted(op: str, name: str, thread: int) -> int:
            first = thread - thread % self._wave
            lanes = [lane for lane in range(self._wave) if self._active(first + lane)]
            return summaries[op]({lane: predicates[name](first + lane) for lane in lanes})

        for name, predicate in predicates.items():
            vote = self._k.given(I1, predicate)
            for op in summaries:
                result = self._k.op(op, vote, *self._mask)
                self._expect(f"{op} of {name}", result, functools.partial(wanted, op, name))

    def check_shuffles(self, type: Type, amount: Callable[[int], int]) -> None:
        sources: dict[str, Callable[[int, int], int]] = {
            "wave_shuffle": lambda _, n: n,
            "wave_shuffle_xor": lambda lane, n: lane ^ n,
            "wave_shuffle_up": lambda lane, n: lane - n,
            "wave_shuffle_down": lambda lane, n: lane + n,
        }

        def wanted(op: str, thread: int) -> Any:
            lane = thread % self._wave
            source = sources[op](lane, amount(thread) % self._wave)
            origin = thread - lane + source if 0 <= source < self._wave else thread
            return layout.sample(type, origin) if self._active(origin) else ANY

        value = self._k.given(type, functools.partial(layout.sample, type))
        operand = self._k.given(I32, amount)
        for op in sources:
            result = self._k.op(op, value, operand, *self._mask)
            self._expect(op, result, functools.partial(wanted, op))

    def check_barrier(self, name: str) -> None:
        k = self._k
        memory = k.module.variable(name, SHARED, Array(I32, 4 * self._wave))
        k.store(k.element(I32, memory, k.thread), k.given(I32, lambda t: 3 * t))
        k.do("wave_barrier", *self._mask)
        partner = k.given(I32, lambda t: t ^ 6 if self._active(t ^ 6) else t)
        seen = k.load(I32, k.element(I32, memory, partner))
        self._expect("wave_barrier", seen, lambda t: 3 * (t ^ 6 if self._active(t ^ 6) else t))

    def check_all(self, name: str) -> None:
        self.check_votes()
        self.check_shuffles(I32, lambda _: 3)
        self.check_shuffles(I64, _varied)
        self.check_barrier(f"{name}_memory")

    def _expect(self, label: str, result: Value, wanted: Callable[[int], Any]) -> None:
        self._k.expect(label, result, lambda t: wanted(t) if self._active(t) else ANY)


def _varied(thread: int) -> int:
    """Differs among the lanes, and is also negative and beyond the wave."""
    return 11 * thread - 40


def _add_divergence(program: Program, wave: int) -> None:
    def side(thread: int) -> int:
        return int(thread % wave % 3 == 0)

    def mask(thread: int) -> int:
        lanes = sum(1 << lane for lane in range(wave) if side(lane) == side(thread))
        # With bits for lanes that do not exist.
        return lanes | -1 << wave

    def on(which: int, thread: int) -> bool:
        return side(thread) == which

    with program.probe("divergent", 2 * wave) as k:
        members, sides, join = k.given(I64, mask), [k.block(), k.block()], k.block()
        k.do("branch_if", k.given(I1, side), edges=[sides[1].edge(), sides[0].edge()])
        for which, block in enumerate(sides):
            k.enter(block)
            _Waves(k, wave, functools.partial(on, which), members).check_all(f"side{which}")
            k.branch(join)
        k.enter(join)
        _Waves(k, wave, lambda _: True).check_votes()

    with program.probe("some_have_returned", 2 * wave) as k:
        leave, stay = k.block(), k.block()
        k.do("branch_if", k.given(I1, side), edges=[leave.edge(), stay.edge()])
        k.enter(leave)
        k.ret()
        k.enter(stay)
        _Waves(k, wave, functools.partial(on, 0)).check_all("remaining")


def program(wave: int) -> Program:
    result = Program("threads")
    _add_ids(result, wave)
    with result.probe("whole_waves", 2 * wave) as k:
        waves = _Waves(k, wave, lambda _: True)
        waves.check_all("whole")
        for type in _SHUFFLED:
            waves.check_shuffles(type, _varied)
    with result.probe("partial_wave", wave + 13) as k:
        _Waves(k, wave, lambda t: t < wave + 13).check_all("partial")
        _Waves(k, wave, lambda t: t < wave + 13, k.given(I64, -1)).check_votes()
    _add_divergence(result, wave)
    return result
