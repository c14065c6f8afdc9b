"""Kiln beside the best alternative for each job, from the tables that the benchmark has printed.

It reads the printed tables, so that a run that was recorded serves as well as a new one.
"""

import dataclasses
from collections.abc import Sequence
from statistics import geometric_mean

from tests.bench import table

_Row = dict[str, str]

# A module of fewer does not yet show what its parts cost.
_HUNDREDS_OF_KERNELS = 200


@dataclasses.dataclass(frozen=True)
class Gain:
    job: str
    peer: str
    # The peer's time divided by Kiln's, so Kiln loses below 1.
    ratio: float

    @property
    def text(self) -> str:
        digits = 0 if self.ratio >= 10 else 1 if self.ratio >= 2 else 2
        return f"{self.ratio:.{digits}f}\N{MULTIPLICATION SIGN}"


def _number(cell: str) -> float:
    return float(cell.removesuffix("x").replace(",", ""))


def _over_fastest(rows: Sequence[_Row], way: str, *peers: str) -> list[float]:
    return [min(_number(r[peer]) for peer in peers if r[peer]) / _number(r[way]) for r in rows]


def _column(rows: Sequence[_Row], heading: str) -> list[float]:
    return [_number(row[heading]) for row in rows]


def gains(report: str) -> list[Gain]:
    """A job is left out if `report` has no rows for it."""
    tables = table.parse(report)

    def rows(*headings: str) -> list[_Row]:
        """Of the table with these headings, the rows that are measured in the first."""
        every = [row for each in tables if set(headings) <= set(each[0]) for row in each]
        return [row for row in every if row[headings[0]]]

    cold = rows("parallel peer")
    cut = {row["module"] for row in cold}
    whole = [row for row in rows("clang", "RPC") if row["module"] not in cut]
    tiny = [row for row in rows("kernels") if _number(row["kernels"]) >= _HUNDREDS_OF_KERNELS]
    edited = [row for row in rows("output") if row["output"] == "one binary"]
    edited_amd = [row for row in edited if ".gfx" in row["module"]]
    edited_nvidia = [row for row in edited if row not in edited_amd]
    with_sdk = [row for row in rows("headers") if row["headers"] == "toolkit's"]
    without_sdk = [row for row in rows("headers") if row not in with_sdk]
    commands, sent = rows("hit gain"), rows("worker MB")
    sent_nvidia = [row for row in sent if row["peer"] == "NVRTC"]
    sent_amd = [row for row in sent if row not in sent_nvidia]
    triton = rows("its own cache")

    def launched(work: str, peer: str) -> list[float]:
        chosen = [
            row for row in rows("launch gain") if (row["work"], row["beside"]) == (work, peer)
        ]
        return _column(chosen, "launch gain")

    both, stock, compilers = ["stock tools", "clang"], "stock tools", ["clang", "nvcc"]
    jobs = {
        ("kiln-launch, a repeat", "ccache"): launched("a repeat", "ccache's hit"),
        ("kiln-launch, a fresh machine", "sccache"): launched("a fresh machine", "sccache's hit"),
        ("kiln-launch, a miss", "nvcc"): launched("a miss with no server", "nvcc"),
        ("LLVM IR, by RPC", "stock tools or clang"): _over_fastest(whole, "RPC", *both),
        ("LLVM IR, with --server", "stock tools or clang"): _over_fastest(whole, "--server", *both),
        ("LLVM IR, no server", "stock tools or clang"): _over_fastest(whole, "embedded", *both),
        ("MLIR, by RPC", "mlir-opt"): _over_fastest(rows("mlir-opt"), "RPC", "mlir-opt"),
        ("Many kernels", "parallel stock tools"): _over_fastest(
            cold, "RPC", stock, "parallel peer"
        ),
        ("One kernel edited, AMD", stock): _over_fastest(edited_amd, "RPC", stock),
        ("One kernel edited, NVIDIA", stock): _over_fastest(edited_nvidia, "RPC", stock),
        ("CUDA, a kernel edited", "nvcc"): _column(commands, "edit gain"),
        ("CUDA by RPC, NVIDIA", "NVRTC"): _column(sent_nvidia, "its gain"),
        ("CUDA by RPC, AMD", "clang"): _column(sent_amd, "its gain"),
        ("A hit on CUDA source", "ccache"): _column(commands, "hit gain"),
        ("Source, no SDK", "clang"): _over_fastest(without_sdk, "Kiln", *compilers),
        ("Triton, a new kernel", "Triton alone"): _over_fastest(triton, "Kiln, new", "alone"),
        ("A hit on LLVM IR", "ccache"): _over_fastest(rows("ccache"), "embedded", "ccache"),
        ("Hundreds of tiny kernels", stock): _over_fastest(tiny, "cold", stock),
        ("CUDA with a toolkit", "nvcc"): _over_fastest(with_sdk, "Kiln", *compilers),
        ("Triton, a known kernel", "Triton's cache"): _over_fastest(
            triton, "Kiln's hit", "its own cache"
        ),
    }
    return [Gain(*names, geometric_mean(ratios)) for names, ratios in jobs.items() if ratios]


def gains_table(found: Sequence[Gain]) -> str:
    rows = [[gain.job, gain.peer, gain.text] for gain in found]
    return table.render(["job", "best alternative", "Kiln's speed"], rows)
