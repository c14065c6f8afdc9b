"""Kernels that carry their own operands and expected results.

    with program.probe("sum", threads=4) as k:
        x = k.given(I32, lambda thread: 10 * thread)
        k.expect("add", k.op("add", x, x), lambda thread: 20 * thread)

Operands are loaded from memory, so nothing is folded. Wherever a value is asked for, a function of
the thread's number in the grid may stand.
"""

import contextlib
import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from tests.gpu import case
from tests.ir import arithmetic, layout
from tests.ir.builder import Function, Module, Value
from tests.ir.datatypes import GLOBAL, I1, I8, Scalar, Type, Vector, shaped_like

# What a result holds before it is stored.
_UNWRITTEN = 0xA5


@dataclasses.dataclass(frozen=True)
class Either:
    """An expected scalar that may be one or the other."""

    first: float
    second: float


@dataclasses.dataclass(frozen=True)
class Near:
    """An expected float that may be off by `units` in the last place."""

    value: float
    units: int


# An expected value that is left open.
ANY = object()


def ranges(type: Scalar, wanted: float | Either | Near) -> list[tuple[int, int]]:
    """The bit patterns that pass for `wanted`."""
    if isinstance(wanted, Either):
        return ranges(type, wanted.first) + ranges(type, wanted.second)
    value, units = (wanted.value, wanted.units) if isinstance(wanted, Near) else (wanted, 0)
    bits = arithmetic.to_bits(type, value)
    if not type.is_float:
        return [(bits, bits)]
    sign, infinity = 1 << (type.bits - 1), arithmetic.infinity_bits(type)
    if math.isnan(value):
        return [(infinity + 1, sign - 1), (sign + infinity + 1, 2 * sign - 1)]
    zero = bits & sign
    return [(max(bits - units, zero), min(bits + units, zero + infinity))]


def _of_thread(value: Any, thread: int) -> Any:
    return value(thread) if callable(value) else value


class Probe(Function):
    """A kernel that takes a buffer of operands, one of results, and then `by_value`."""

    def __init__(
        self,
        module: Module,
        name: str,
        block: Sequence[int],
        grid: Sequence[int],
        by_value: Sequence[tuple[Type, Any]],
    ) -> None:
        types = [GLOBAL, GLOBAL, *(type for type, _ in by_value)]
        super().__init__(module, name, types, None, kernel=True)
        self._by_value = [layout.encode(type, value) for type, value in by_value]
        self._threads = range(math.prod(block) * math.prod(grid))
        self._operands = bytearray(1)
        self._results = bytearray(1)
        self._checks: list[case.Check] = []

        self.thread = self.i32(0)
        for op, extents in [("block_id", grid), ("thread_id", block)]:
            for axis, extent in zip("zyx", reversed(extents), strict=True):
                if extent > 1:
                    scaled = self.op("mul", self.thread, self.i32(extent))
                    self.thread = self.op("add", scaled, self.op(op, axis=axis))

    def operand_address(self, type: Type, value: Any) -> Value:
        """Where this thread finds `value`."""
        items = [layout.encode(type, _of_thread(value, t)) for t in self._threads]
        start = _append(self._operands, type, items)
        return self.element(type, self.element(I8, self.parameters[0], start), self.thread)

    def common_operand(self, type: Type, value: Any) -> Value:
        """Where all threads find `value`."""
        start = _append(self._operands, type, [layout.encode(type, value)])
        return self.element(I8, self.parameters[0], start)

    def given(self, type: Type, value: Any) -> Value:
        if isinstance(type, Vector) and type.element == I1:
            return self.op("convert_u", self.given(shaped_like(type, I8), value), type=type)
        return self.load(type, self.operand_address(type, value))

    def slot(self, label: Any, type: Type, wanted: Any, initial: Any = ANY) -> Value:
        """The address of a result of this thread's own."""
        first = self._results_for(self._threads, label, type, wanted, initial)
        return self.element(type, first, self.thread)

    def common_slot(self, label: str, type: Type, wanted: Any, initial: Any) -> Value:
        """The address of a result that all threads work on."""
        return self._results_for(range(1), label, type, wanted, initial)

    def expect(self, label: Any, value: Value, wanted: Any) -> None:
        if isinstance(value.type, Vector) and value.type.element == I1:
            value = self.op("convert_u", value, type=shaped_like(value.type, I8))
        self.store(self.slot(label, value.type, wanted), value)

    def arguments(self) -> list[case.Value | case.Buffer]:
        return [
            case.Buffer("B", list(self._operands)),
            case.Buffer("B", list(self._results), checks=self._checks),
            *(case.Value(f"{len(each)}B", list(each)) for each in self._by_value),
        ]

    def _results_for(
        self, threads: range, label: Any, type: Type, wanted: Any, initial: Any
    ) -> Value:
        size = layout.size(type)
        unwritten = bytes([_UNWRITTEN]) * size
        items = [
            unwritten if initial is ANY else layout.encode(type, _of_thread(initial, t))
            for t in threads
        ]
        start = _append(self._results, type, items)
        for t in threads:
            if (value := _of_thread(wanted, t)) is ANY:
                continue
            name = label(t) if callable(label) else f"{label} {type} (thread {t})"
            for i, (at, scalar, each) in enumerate(layout.leaves(type, value, start + t * size)):
                text = name if scalar == type else f"{name}[{i}]"
                self._checks.append(case.Check(text, at, layout.size(scalar), ranges(scalar, each)))
        return self.element(I8, self.parameters[1], start)


def _append(buffer: bytearray, type: Type, items: Sequence[bytes]) -> int:
    start = layout.round_up(len(buffer), layout.alignment(type))
    buffer.extend(bytes(start - len(buffer)) + b"".join(items))
    return start


class Program:
    """A module, those that it is linked with, and a case for each of its kernels."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.module = Module()
        self.libraries: list[Module] = []
        self.cases: list[case.Case] = []

    @contextlib.contextmanager
    def probe(
        self,
        name: str,
        threads: int | Sequence[int] = 1,
        grid: Sequence[int] = (1, 1, 1),
        by_value: Sequence[tuple[Type, Any]] = (),
        **case_fields: Any,
    ) -> Iterator[Probe]:
        block = (threads, 1, 1) if isinstance(threads, int) else threads
        kernel = Probe(self.module, name, block, grid, by_value)
        yield kernel
        kernel.ret()
        title = f"{self.name}: {name}"
        self.cases.append(
            case.Case(title, "", name, kernel.arguments(), block, grid, **case_fields)
        )

    def write(self, folder: Path) -> list[case.Case]:
        """Writes the modules, and returns the cases with their paths."""
        paths = []
        for index, module in enumerate([self.module, *self.libraries]):
            path = folder.absolute() / f"{self.name}{index}.binpb"
            path.write_bytes(module.message.SerializeToString())
            paths.append(str(path))
        return [dataclasses.replace(each, module=paths[0], link=paths[1:]) for each in self.cases]


class Table:
    """Applies operations to rows of scalars: one row for each thread, or for each vector lane."""

    def __init__(self, kernel: Probe, lanes: int) -> None:
        self._kernel = kernel
        self._lanes = lanes
        self._columns: dict[Value, Sequence[Any]] = {}

    def shaped(self, scalar: Scalar) -> Type:
        return scalar if self._lanes == 1 else Vector(scalar, self._lanes)

    def column(self, scalar: Scalar, values: Sequence[Any]) -> Value:
        value = self._kernel.given(self.shaped(scalar), self._by_thread(values))
        self._columns[value] = values
        return value

    def check(self, op: str, model: Callable[..., Any], *operands: Value, **fields: Any) -> None:
        result = self._kernel.op(op, *operands, **fields)
        self.compare(f"{op} {operands[0].type} -> {result.type}", result, model, *operands)

    def compare(
        self, name: str, result: Value, model: Callable[..., Any], *operands: Value
    ) -> None:
        columns = [self._columns[each] for each in operands]
        wanted = [model(*row) for row in zip(*columns, strict=True)]
        shown = [self._by_thread(column) for column in columns]
        self._kernel.expect(
            lambda t: f"{name} ({', '.join(str(each(t)) for each in shown)})",
            result,
            self._by_thread(wanted),
        )

    def _by_thread(self, values: Sequence[Any]) -> Callable[[int], Any]:
        lanes = self._lanes
        return lambda t: values[t] if lanes == 1 else values[t * lanes : (t + 1) * lanes]


def cycled(values: Sequence[Any], count: int) -> list[Any]:
    return [values[i % len(values)] for i in range(count)]


def pairs(values: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """Two columns that have each pair of `values` in some row."""
    return [a for a in values for _ in values], cycled(values, len(values) ** 2)
