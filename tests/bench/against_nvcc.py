"""Sets the code that Kiln makes of CUDA files beside nvcc's, both from one assembler."""

import collections
import dataclasses
import json
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean

from tests.bench import machine_code, source, table
from tests.bench.recipe import CompileError, Recipe
from tests.support import process, tools
from tests.support.install import Install

ARCHITECTURE = "sm_90"
_INSTRUCTION_BYTES = 16
_LONGEST_NAME = 60


@dataclasses.dataclass(frozen=True)
class Cost:
    registers: int
    spilled_bytes: int
    # That a multiprocessor holds at once.
    warps: int
    instructions_in_loops: int


def _reached(start: int, edges: dict[int, list[int]]) -> set[int]:
    reached, pending = {start}, [start]
    while pending:
        fresh = set(edges[pending.pop()]) - reached
        reached |= fresh
        pending += fresh
    return reached


def instructions_in_loops(instructions: Sequence[str]) -> int:
    """Those from which a path leads back to them. A cubin ends in a branch to itself."""
    forward: dict[int, list[int]] = collections.defaultdict(list)
    backward: dict[int, list[int]] = collections.defaultdict(list)
    for index, text in enumerate(instructions):
        targets = [] if re.match(r"\s*(BRA 0x|EXIT|RET)", text) else [index + 1]
        if branch := re.search(r"\bBRA\b.*?0x(\w+) ?;", text):
            targets.append(int(branch[1], 16) // _INSTRUCTION_BYTES)
        for target in targets:
            forward[index].append(target)
            backward[target].append(index)
    inside: set[int] = set()
    for index in range(len(instructions)):
        if index not in inside and any(target < index for target in forward[index]):
            cycle = _reached(index, forward) & _reached(index, backward)
            inside |= cycle if len(cycle) > 1 else set()
    return len(inside)


def _costs(ptx: bytes, scratch: Path) -> dict[str, Cost]:
    """By the name in C++, since the compilers mangle those of static kernels unlike."""
    text, cubin = scratch / "code.ptx", scratch / "code.cubin"
    text.write_bytes(ptx)
    log = process.run([tools.cuda("ptxas"), "-v", f"-arch={ARCHITECTURE}", text, "-o", cubin])
    if log.status != 0:
        raise CompileError(log.stderr)
    spills = dict(re.findall(r"properties for (\S+)\n.*?(\d+) bytes spill stores", log.stderr))
    [image] = json.loads(Install().kiln("inspect", cubin, "--json").check().stdout)["images"]
    if not (kernels := image.get("kernels")):
        return {}
    code = machine_code.read_cubin(cubin.read_bytes())
    names = process.run([tools.llvm("llvm-cxxfilt"), *(each["name"] for each in kernels)])
    return {
        name: Cost(
            kernel["registers"],
            int(spills[kernel["name"]]),
            kernel["occupancy"].get("activeWaves", 0),
            instructions_in_loops(code[kernel["name"]].instructions),
        )
        for name, kernel in zip(names.check().stdout.splitlines(), kernels, strict=True)
    }


def _both(path: Path, flags: Sequence[str], scratch: Path) -> list[dict[str, Cost]]:
    """Kiln's kernels, and nvcc's."""
    case = source.Case(path.name, ARCHITECTURE, has_sdk=True, folder=path.parent)
    nvcc = source.nvcc_recipe(case, scratch, "-ptx", "--extended-lambda", *flags)
    output = scratch / "kiln.ptx"
    command = [Install().program("kiln"), "compile", path, "--arch", ARCHITECTURE, *flags]
    command += ["--cuda-path", tools.cuda_headers(), "--no-cache", "--emit", "asm", "-o", output]
    return [_costs(each.build(), scratch) for each in (Recipe([[command]], output), nvcc)]


def tables(folder: Path, flags: Sequence[str]) -> tuple[str, str]:
    """The totals, and the kernels that are worse from Kiln. Each cell is Kiln / nvcc."""
    pairs, left_out, unpaired = {}, 0, 0
    for path in sorted(folder.absolute().rglob("*.cu")):
        print(f"code: {path.name}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            try:
                ours, theirs = _both(path, flags, Path(scratch))
            except CompileError:
                left_out += 1
            else:
                pairs |= {
                    (path, name): (ours[name], theirs[name]) for name in ours if name in theirs
                }
                unpaired += len(theirs.keys() - ours.keys())
    if not pairs:
        raise CompileError(f"no file under {folder} gives a kernel with both compilers")

    def both(count: Callable[[Cost, Cost], bool]) -> str:
        return " / ".join(
            str(sum(count(*pair[::way]) for pair in pairs.values())) for way in (1, -1)
        )

    def mean(field: str) -> str:
        values = [[getattr(each, field) for each in pair] for pair in pairs.values()]
        return f"{geometric_mean([a / b for a, b in values if a and b] or [1]):.2f}x"

    totals = {
        "kernels compared": str(len(pairs)),
        "not paired": str(unpaired),
        "files left out": str(left_out),
        "register ratio": mean("registers"),
        "ratio of instructions in loops": mean("instructions_in_loops"),
        "alone in spilling": both(lambda a, b: a.spilled_bytes > 0 == b.spilled_bytes),
        "fewer warps": both(lambda a, b: a.warps < b.warps),
    }
    worse = [
        [path.name, name[:_LONGEST_NAME]]
        + [
            f"{a} / {b}"
            for a, b in zip(dataclasses.astuple(ours), dataclasses.astuple(theirs), strict=True)
        ]
        for (path, name), (ours, theirs) in pairs.items()
        if ours.spilled_bytes > theirs.spilled_bytes or ours.warps < theirs.warps
    ]
    header = ["file", "kernel", "registers", "spilled bytes", "warps", "instructions in loops"]
    return table.render(list(totals), [list(totals.values())]), table.render(header, worse)
