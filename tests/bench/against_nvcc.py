"""Sets the code that Kiln makes of CUDA files beside nvcc's, both from one assembler."""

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


def instructions_in_loops(instructions: Sequence[str]) -> int:
    """Those that a branch goes back over. A cubin ends in a branch to itself."""
    inside: set[int] = set()
    for index, text in enumerate(instructions):
        if (branch := re.search(r"\bBRA\b.*?0x(\w+) ?;", text)) and (
            target := int(branch[1], 16) // _INSTRUCTION_BYTES
        ) < index:
            inside.update(range(target, index + 1))
    return len(inside)


def _costs(ptx: bytes, scratch: Path) -> dict[str, Cost]:
    text, cubin = scratch / "code.ptx", scratch / "code.cubin"
    text.write_bytes(ptx)
    log = process.run(
        [tools.cuda("ptxas"), "-v", f"-arch={ARCHITECTURE}", text, "-o", cubin]
    ).check()
    spills = dict(re.findall(r"properties for (\S+)\n.*?(\d+) bytes spill stores", log.stderr))
    code = machine_code.read_cubin(cubin.read_bytes())
    [binary] = json.loads(Install().kiln("inspect", cubin, "--json").check().stdout)["images"]
    return {
        (name := kernel["name"]): Cost(
            kernel["registers"],
            int(spills[name]),
            kernel["occupancy"].get("activeWaves", 0),
            instructions_in_loops(code[name].instructions),
        )
        for kernel in binary.get("kernels", [])
    }


def _pairs(path: Path, flags: Sequence[str], scratch: Path) -> dict[str, tuple[Cost, Cost]]:
    """Kiln's and nvcc's, of each kernel that has the same name in both."""
    case = source.Case(path.name, ARCHITECTURE, has_sdk=True, folder=path.parent)
    nvcc = source.nvcc_recipe(case, scratch, "-ptx", "--extended-lambda", *flags)
    output = scratch / "kiln.ptx"
    command = [Install().program("kiln"), "compile", path, "--arch", ARCHITECTURE, *flags]
    command += ["--cuda-path", tools.cuda_headers(), "--no-cache", "--emit", "asm", "-o", output]
    theirs = _costs(nvcc.build(), scratch)
    ours = _costs(Recipe([[command]], output).build(), scratch)
    return {name: (ours[name], theirs[name]) for name in ours if name in theirs}


def tables(folder: Path, flags: Sequence[str]) -> tuple[str, str]:
    """The totals, and the kernels that are worse from Kiln. Each cell is Kiln / nvcc."""
    pairs, left_out = {}, 0
    for path in sorted(folder.absolute().rglob("*.cu")):
        print(f"code: {path.name}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            try:
                found = _pairs(path, flags, Path(scratch))
            except CompileError:
                left_out += 1
            else:
                pairs |= {(path, name): pair for name, pair in found.items()}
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
