"""Writes a program as LLVM IR for either vendor, and lays out its arguments."""

import dataclasses
import re
from collections.abc import Sequence
from typing import NamedTuple

from tests.generator import datatypes
from tests.generator.datatypes import BFLOAT, FLOAT, GENERIC, GLOBAL, PRIVATE, Type
from tests.generator.program import (
    Barrier,
    Block,
    Branch,
    Input,
    Instruction,
    Jump,
    Loop,
    Output,
    Program,
    Slot,
    Statement,
    ThreadId,
    Value,
)


@dataclasses.dataclass(frozen=True)
class Vendor:
    name: str
    triple: str
    convention: str
    thread: str
    barrier: Sequence[str]
    stack: Type
    # The pointer and the attribute of a kernel's parameter that is passed in memory.
    reference: tuple[Type, str]


NVIDIA = Vendor(
    "nvidia",
    "nvptx64-nvidia-cuda",
    "ptx_kernel",
    "llvm.nvvm.read.ptx.sreg.tid.x",
    ["call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)"],
    GENERIC,
    (GENERIC, "byval"),
)
AMD = Vendor(
    "amd",
    "amdgcn-amd-amdhsa",
    "amdgpu_kernel",
    "llvm.amdgcn.workitem.id.x",
    [
        'fence syncscope("workgroup") release',
        "call void @llvm.amdgcn.s.barrier()",
        'fence syncscope("workgroup") acquire',
    ],
    PRIVATE,
    (datatypes.CONSTANT, "byref"),
)

_UNWRITTEN = b"\x4d"
_OPERAND = re.compile(r"([$#])(\d+)")
_SYMBOL = re.compile(r"@k\w+")


class Argument(NamedTuple):
    content: bytes
    # For a buffer, its elements' type as tests/errata spells it.
    element: str = ""


class Place(NamedTuple):
    """Where an output is: in which argument, and at `offset + thread * stride`."""

    argument: int
    offset: int
    stride: int


@dataclasses.dataclass(frozen=True)
class Printed:
    # The definitions, which may share a module with those of other programs.
    text: str
    arguments: list[Argument]
    places: dict[Statement, Place]
    # As the kernel declares them.
    parameters: list[str]


def module(vendor: Vendor, texts: Sequence[str]) -> str:
    return "\n".join([f'target triple = "{vendor.triple}"\n', *texts])


def in_memory(kind: Type) -> Type:
    """What inputs and outputs of a type are stored as: with no padding in any byte."""
    return kind if kind.is_dense else kind.resized(datatypes.round_up(kind.bits, 8))


def as_output(kind: Type) -> Type:
    """The host cannot tell a bfloat's NaNs."""
    return kind.of(FLOAT) if kind.scalar == BFLOAT else in_memory(kind)


@dataclasses.dataclass
class _Buffer:
    """A record for each thread, or one for all."""

    element: str
    records: list[bytearray]
    alignment: int = 4

    def add(self, data: Sequence[bytes], alignment: int) -> int:
        self.alignment = max(self.alignment, alignment, int(self.element[1:]) // 8)
        offset = datatypes.round_up(len(self.records[0]), alignment)
        for record, content in zip(self.records, data, strict=True):
            record += content.rjust(offset - len(record) + len(content), _UNWRITTEN)
        return offset

    @property
    def stride(self) -> int:
        return datatypes.round_up(len(self.records[0]), self.alignment)

    def content(self) -> bytes:
        stride = self.stride
        return b"".join(record.ljust(stride, _UNWRITTEN) for record in self.records)


# The blocks that lead somewhere, each with the values that it brings.
_Edges = list[tuple[str, Sequence[Value]]]


class _Printer:
    """Of one function."""

    def __init__(self, vendor: Vendor, threads: int) -> None:
        self.vendor, self.threads = vendor, threads
        self.entry: list[str] = []
        self.lines: list[str] = []
        self.label = "entry"
        self.labels = 0
        self.loops: list[dict[str, tuple[str, _Edges]]] = []
        self.buffers: dict[str, _Buffer] = {}
        self.parameters: list[tuple[str, Argument]] = []
        self.outputs: dict[Statement, tuple[str, int]] = {}
        self.writes_records = False

    def text(self, head: str, body: Block, prologue: Sequence[str] = ()) -> str:
        lines = [*self.entry, *prologue, *self.lines, self._return(body.yields)]
        indented = [line if line.endswith(":") else "  " + line for line in lines]
        return "\n".join([f"define {head} {{", "entry:", *indented, "}\n"])

    def block(self, block: Block) -> None:
        for statement in block.statements:
            self._statement(statement)

    def _statement(self, statement: Statement) -> None:
        match statement:
            case Instruction(results, operands, opcode, rest, flags):
                rest = _OPERAND.sub(
                    lambda m: str(operands[int(m[2])]) if m[1] == "$" else operands[int(m[2])].text,
                    rest,
                )
                names = [f"{each.text} =" for each in results]
                self.lines.append(" ".join([*names, opcode, *flags, rest]))
            case Input():
                self._input(statement)
            case Output():
                self._output(statement)
            case Slot([result], _, kind, alignment):
                name = self._cast_to(result, self.vendor.stack)
                space = ", addrspace(5)" * (self.vendor.stack == PRIVATE)
                self.entry.append(f"{name} = alloca {kind}, align {alignment}{space}")
            case ThreadId([result]):
                self.lines.append(f"{result.text} = call i32 @{self.vendor.thread}()")
            case Barrier():
                self.lines += self.vendor.barrier
            case Branch():
                self._branch(statement)
            case Loop():
                self._loop(statement)
            case Jump():
                self._jump(statement)

    def _cast_to(self, result: Value, space: Type) -> str:
        """Returns the name for a pointer in `space` from which `result` comes."""
        if space == result.type:
            return result.text
        name = f"{result.text}.0"
        self.lines.append(f"{result.text} = addrspacecast {space} {name} to {result.type}")
        return name

    def _address(self, name: str, buffer: str, offset: int) -> None:
        base = buffer if buffer == "uniform" else f"{buffer}.own"
        self.lines.append(f"{name} = getelementptr inbounds i8, {GLOBAL} %{base}, i64 {offset}")

    def _buffer(self, name: str, element: str, records: int) -> _Buffer:
        if name not in self.buffers:
            self.buffers[name] = _Buffer(element, [bytearray() for _ in range(records)])
        return self.buffers[name]

    def _input(self, given: Input) -> None:
        [result] = given.results
        if given.source in ("parameter", "reference"):
            declared = str(result)
            if given.source == "reference":
                space, attribute = self.vendor.reference
                name = self._cast_to(result, space)
                declared = (
                    f"{space} readonly {attribute}({given.type}) align {given.alignment} {name}"
                )
            self.parameters.append(
                (declared, Argument(given.data[0].ljust(given.type.size, b"\0")))
            )
            return
        buffer = "uniform" if given.source == "uniform" else "in"
        offset = self._buffer(buffer, "u32", len(given.data)).add(given.data, given.alignment)
        if given.source == "record":
            self.writes_records = True
            self._address(result.text, buffer, offset)
            return
        self._address(f"{result.text}.at", buffer, offset)
        name = result.text + ".0" * (given.type != result.type)
        self.lines.append(
            f"{name} = load {given.type}, {GLOBAL} {result.text}.at, align {given.alignment}"
        )
        if given.type != result.type:
            self.lines.append(f"{result.text} = trunc {given.type} {name} to {result.type}")

    def _output(self, output: Output) -> None:
        [value], name = output.operands, f"%out{len(self.outputs)}"
        kind = as_output(value.type)
        if kind != value.type:
            self.lines.append(f"{name} = {'fpext' if kind.is_float else 'zext'} {value} to {kind}")
            value = Value(kind, name)
        element = f"f{kind.bits}" if kind.is_float else "u32"
        alignment = max(output.alignment, kind.scalar.size if kind.is_float else 1)
        buffer = self._buffer(element, element, self.threads)
        offset = buffer.add([_UNWRITTEN * kind.stored_bytes] * self.threads, alignment)
        self.outputs[output] = element, offset
        self._address(f"{name}.at", element, offset)
        self.lines.append(f"store {value}, {GLOBAL} {name}.at, align {alignment}")

    def _new_labels(self, *names: str) -> list[str]:
        self.labels += 1
        return [f"{name}{self.labels}" for name in names]

    def _start(self, label: str, names: Sequence[Value] = (), edges: _Edges | None = None) -> None:
        self.label = label
        self.lines += [f"{label}:", *self._phis(names, edges or [])]

    def _go_to(self, label: str, edges: _Edges, values: Sequence[Value]) -> None:
        edges.append((self.label, values))
        self.lines.append(f"br label %{label}")

    @staticmethod
    def _phis(names: Sequence[Value], edges: _Edges) -> list[str]:
        return [
            f"{name.text} = phi {name.type} "
            + ", ".join(f"[ {values[index].text}, %{label} ]" for label, values in edges)
            for index, name in enumerate(names)
        ]

    @staticmethod
    def _return(values: Sequence[Value]) -> str:
        return f"ret {values[0] if values else 'void'}"

    def _branch(self, branch: Branch) -> None:
        join, *labels = self._new_labels("join", *(f"arm{i}_" for i in range(len(branch.arms))))
        if branch.cases:
            cases = zip(branch.cases, labels, strict=False)
            table = " ".join(
                f"{each}, label %{label}" for values, label in cases for each in values
            )
            self.lines.append(f"switch {branch.operands[0]}, label %{labels[-1]} [ {table} ]")
        else:
            self.lines.append(f"br {branch.operands[0]}, label %{labels[0]}, label %{labels[1]}")
        edges: _Edges = []
        for label, arm in zip(labels, branch.arms, strict=True):
            self._start(label)
            self.block(arm)
            self._go_to(join, edges, arm.yields)
        self._start(join, branch.results, edges)

    def _loop(self, loop: Loop) -> None:
        head, latch, done = self._new_labels("loop", "latch", "done")
        count, *initial = loop.operands
        entries: _Edges = []
        self._go_to(head, entries, [Value(count.type, "0"), *initial])
        self._start(head)
        variables = [loop.counter, *loop.carried]
        stepped, *nexts = [Value(each.type, f"{each.text}.next") for each in variables]
        self.lines += self._phis(variables, [*entries, (latch, [stepped, *nexts])])
        continues: _Edges = []
        breaks: _Edges = [(latch, nexts)]
        self.loops.append({"continue": (latch, continues), "break": (done, breaks)})
        self.block(loop.body)
        self.loops.pop()
        self._go_to(latch, continues, loop.body.yields)
        self._start(latch, nexts, continues)
        self.lines += [
            f"{stepped.text} = add {loop.counter}, 1",
            f"%{head}.again = icmp ult {stepped}, {count.text}",
            f"br i1 %{head}.again, label %{head}, label %{done}",
        ]
        self._start(done, loop.results, breaks)

    def _jump(self, jump: Jump) -> None:
        condition, *values = jump.operands
        target, stay = self._new_labels("leave", "stay")
        if jump.kind != "return":
            target, edges = self.loops[-1][jump.kind]
            edges.append((self.label, values))
        self.lines.append(f"br {condition}, label %{target}, label %{stay}")
        if jump.kind == "return":
            self.lines += [f"{target}:", self._return(values)]
        self._start(stay)


def _definitions(program: Program, vendor: Vendor, user: str) -> list[str]:
    """The variables and functions that the text `user` needs."""
    known = {name: f"{name} = {text}\n" for name, text in program.variables.items()}
    for function in program.functions:
        printer = _Printer(vendor, program.threads)
        printer.block(function.body)
        parameters = ", ".join(f"{p.type} {words}{p.text}" for p, words in function.parameters)
        head = f"{function.returns} {function.name}({parameters}) {function.attributes}"
        known[function.name] = printer.text(head.rstrip(), function.body)
    needed = [user]
    for text in needed:
        needed += [known.pop(name) for name in _SYMBOL.findall(text) if name in known]
    return needed[:0:-1]


def print_program(program: Program, vendor: Vendor) -> Printed:
    printer = _Printer(vendor, program.threads)
    printer.block(program.body)
    prologue = [f"%thread = call i32 @{vendor.thread}()"]
    parameters = printer.parameters
    indices = {}
    for name, buffer in printer.buffers.items():
        only_read = name == "uniform" or (name == "in" and not printer.writes_records)
        attributes = " noalias" + " readonly" * only_read if program.noalias else ""
        indices[name] = len(parameters)
        parameters.append(
            (f"{GLOBAL}{attributes} %{name}", Argument(buffer.content(), buffer.element))
        )
        if name != "uniform":
            record = f"[{buffer.stride} x i8], {GLOBAL} %{name}"
            prologue.append(f"%{name}.own = getelementptr inbounds {record}, i32 %thread")
    declared = ", ".join(text for text, _ in parameters)
    head = f"{vendor.convention} void @{program.name}({declared})"
    kernel = printer.text(head, program.body, prologue)
    return Printed(
        "\n".join([*_definitions(program, vendor, kernel), kernel]),
        [argument for _, argument in parameters],
        {
            output: Place(indices[name], offset, printer.buffers[name].stride)
            for output, (name, offset) in printer.outputs.items()
        },
        [text for text, _ in parameters],
    )
