"""Times what the author of a kernel waits for: a hit, an edit, and a JIT's new kernel."""

import dataclasses
import itertools
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean

from kiln.v1 import compiler_pb2

from tests.bench import kiln_calls, memory, source, table, timing
from tests.bench.nvrtc import Nvrtc
from tests.bench.recipe import Command, Recipe
from tests.bench.source import Case
from tests.support import process, tools
from tests.support.install import Install
from tests.support.server import Server

NVIDIA = [
    Case(name, "sm_90", has_sdk=True) for name in ["activations.cu", "cub_sort.cu", "layer_norm.cu"]
]
AMD = [Case(name, "gfx942") for name in ["activations.cu", "matmul.cu"]]

# Headers are precompiled for their second use.
_WARM_UPS = 2
_RUNS_OF_A_HIT = 5
_numbers = itertools.count(1)


def _edited(case: Case) -> str:
    """Each kernel's body is new, so that no cache has any part of the result."""
    text = (source.INPUTS / case.name).read_text()
    # NVRTC has no <math.h>.
    text = text.replace("INFINITY", "__int_as_float(0x7f800000)")
    edit = f"if (blockIdx.z == {next(_numbers)}) return;"
    return re.sub(r"__global__[^{]*\{", lambda head: head[0] + edit, text)


def _command(case: Case, cache: Path) -> Recipe:
    output = case.folder / "kiln.bin"
    command: Command = [
        *[Install().program("kiln"), "compile", case.path, "--arch", case.architecture],
        *["--cuda-path", tools.cuda_headers(), "--cache-dir", cache, "-o", output],
    ]
    return Recipe([[command]], output)


def _after_an_edit(case: Case, recipe: Recipe) -> Callable[[], None]:
    def run() -> None:
        case.path.write_text(_edited(case))
        recipe.run()

    return run


def _warm_times(ways: timing.Ways, rounds: int) -> dict[str, float]:
    timing.interleave(ways, _WARM_UPS)
    return timing.interleave(ways, rounds)


def _hit_times(case: Case, cache: Path, rounds: int) -> dict[str, float]:
    clang = source.clang_recipe(case, case.folder)
    program = Path(os.environ["KILN_SYSTEM_ROOT"], "bin/ccache")
    settings = {"CCACHE_DIR": str(case.folder / "ccache")}
    ccache = Recipe([[[program, *clang.steps[0][0]]]], clang.output, settings)
    # ccache does not trust a file of this second.
    time.sleep(1.1)
    runs = rounds * _RUNS_OF_A_HIT
    times = _warm_times({"Kiln": _command(case, cache).run, "ccache": ccache.run}, runs)
    counts = process.run([program, "--print-stats"], env=settings).check().stdout
    hits = int(re.findall(r"direct_cache_hit\t(\d+)", counts)[0])
    kiln_calls.expect("hits of ccache", hits, runs + _WARM_UPS - 1)
    return times


def _command_row(case: Case, rounds: int) -> tuple[list[str], float]:
    cache = case.folder / "cache"
    edit = _after_an_edit(case, _command(case, cache))

    def first() -> None:
        shutil.rmtree(cache, ignore_errors=True)
        edit()

    nvcc = _after_an_edit(case, source.nvcc_recipe(case, case.folder))
    firsts = timing.interleave({"Kiln": first, "nvcc": nvcc}, rounds)
    edits = _warm_times({"Kiln": edit, "nvcc": nvcc}, rounds)
    megabytes = max(each.stat().st_size for each in cache.rglob("*")) / 1e6
    hits = _hit_times(case, cache, rounds)
    cells = [case.name]
    for times, peer in [(firsts, "nvcc"), (edits, "nvcc"), (hits, "ccache")]:
        ours, theirs = times["Kiln"], times[peer]
        cells += [f"{ours:.1f} / {theirs:.1f}", f"{theirs / ours:.2f}x"]
    return [*cells, f"{megabytes:.0f}"], edits["nvcc"] / edits["Kiln"]


def command_table(cases: Sequence[Case], rounds: int) -> str:
    rows, gains = [], []
    for case in cases:
        with tempfile.TemporaryDirectory() as folder:
            row, gain = _command_row(dataclasses.replace(case, folder=Path(folder)), rounds)
        rows.append(row)
        gains.append(gain)
    rows.append(["geometric mean", "", "", "", f"{geometric_mean(gains):.2f}x", "", "", ""])
    header = ["file", "first / nvcc", "first gain", "edit / nvcc", "edit gain"]
    return table.render([*header, "hit / ccache", "hit gain", "precompiled MB"], rows)


def _rpc(case: Case, server: Server) -> None:
    text = compiler_pb2.Source(language=compiler_pb2.LANGUAGE_CUDA, text=_edited(case).encode())
    request = compiler_pb2.CompileRequest(
        module=compiler_pb2.Module(source=text), architectures=[case.architecture]
    )
    [result] = server.stub.Compile(request).results
    kiln_calls.expect(f"outcome of {case.name}", result.outcome, compiler_pb2.OUTCOME_SUCCEEDED)


def _peers(case: Case) -> timing.Ways:
    if not case.is_nvidia:
        return {"peer": _after_an_edit(case, source.clang_recipe(case, case.folder))}
    nvrtc, headers = Nvrtc(), source.toolkit_headers()
    # Its own cache is for PTX that it has assembled before.
    flags = [f"-arch={case.architecture}", f"-I{headers}", f"-I{headers}/cccl", "--no-cache"]
    with_header = [*flags, "--pch", f"--pch-dir={case.folder}", "--pch-messages=false"]
    return {
        "peer": lambda: nvrtc.cubin(_edited(case), flags),
        "precompiled": lambda: nvrtc.cubin(_edited(case), with_header),
    }


def _rpc_row(case: Case, rounds: int) -> tuple[list[str], float]:
    # One worker, as the peers have one thread.
    with Server("--cuda-path", tools.cuda_headers()) as server:
        times = _warm_times({"Kiln": lambda: _rpc(case, server), **_peers(case)}, rounds)
        megabytes = sum(map(memory.megabytes, process.children(server.pid)))
    cells = [case.name, "NVRTC" if case.is_nvidia else "clang", f"{times['Kiln']:.1f}"]
    for peer in ["peer", "precompiled"]:
        theirs = times.get(peer)
        cells += [f"{theirs:.1f}", f"{theirs / times['Kiln']:.2f}x"] if theirs else ["", ""]
    return [*cells, f"{megabytes:.0f}"], times["peer"] / times["Kiln"]


def rpc_table(groups: Sequence[Sequence[Case]], rounds: int) -> str:
    rows = []
    for cases in groups:
        gains = []
        for case in cases:
            with tempfile.TemporaryDirectory() as folder:
                row, gain = _rpc_row(dataclasses.replace(case, folder=Path(folder)), rounds)
            rows.append(row)
            gains.append(gain)
        rows.append(
            ["geometric mean", rows[-1][1], "", "", f"{geometric_mean(gains):.2f}x", "", "", ""]
        )
    header = [
        "file",
        "peer",
        "Kiln",
        "the peer",
        "its gain",
        "precompiled",
        "that gain",
        "worker MB",
    ]
    return table.render(header, rows)
