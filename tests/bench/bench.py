"""Times Kiln beside the stock tools and one clang call, and follows its memory."""

import argparse
import os
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from tests.bench import (
    against_nvcc,
    chart,
    cold,
    corpus,
    edit,
    hits,
    kiln_ir,
    latency,
    launch,
    memory,
    mlir,
    scale,
    source,
    source_waits,
    stock,
    stream,
    summary,
    triton_ways,
)
from tests.bench.kiln_calls import WrongWorkError
from tests.bench.recipe import CompileError

_SECTIONS = ["times", "stages", "memory", "ir", "cold", "edit", "hits", "stream", "scale"]
_SECTIONS += ["mlir", "source", "waits", "code", "launch", "triton"]

# Each with its title, and measured when it is asked for.
_Tables = Iterator[tuple[str, str]]


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number")
    return int(text)


def _sizes(text: str) -> list[int]:
    return [_positive(word) for word in text.split(",")]


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    corpus.add_argument(parser)
    parser.add_argument(
        "--rounds", type=_positive, default=7, metavar="N", help="timed runs of each (default: 7)"
    )
    parser.add_argument(
        "--compiles", type=_positive, default=2000, metavar="N", help="for memory (default: 2000)"
    )
    parser.add_argument(
        "--calls", type=_positive, default=5000, metavar="N", help="for hits (default: 5000)"
    )
    parser.add_argument(
        "--streamed", type=_positive, default=200, metavar="N", help="for stream (default: 200)"
    )
    for flag, sizes in [("--kernels", scale.KERNELS), ("--entries", scale.ENTRIES)]:
        text = f"for scale (default: {','.join(map(str, sizes))})"
        parser.add_argument(flag, type=_sizes, default=sizes, metavar="N,...", help=text)
    parser.add_argument(
        "--section",
        action="append",
        choices=[*_SECTIONS, "commands"],
        help="may be repeated (default: all but the peers' commands)",
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="modules with TEXT in the name")
    text = "CUDA files, for code (default: tests/bench/inputs)"
    parser.add_argument("--cuda", type=Path, default=source.INPUTS, metavar="FOLDER", help=text)
    text = "-I and -D flags for those files, as in --cuda-flags='-Iinclude'"
    parser.add_argument("--cuda-flags", type=shlex.split, default=[], metavar="TEXT", help=text)
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the summary as an SVG")
    options = parser.parse_args()
    if options.chart and (options.chart.is_dir() or not options.chart.parent.is_dir()):
        parser.error(f"--chart {options.chart} is not a file in a folder that exists")
    options.modules = [module for module in options.modules if options.only in module.name]
    if not options.modules:
        parser.error(f"no module has '{options.only}' in its name")
    return options


def _machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    cores = len(os.sched_getaffinity(0))
    return f"{model[1] if model else 'CPU'}, {cores} cores, load average {os.getloadavg()[0]:.1f}"


def _commands(modules: Sequence[corpus.Module]) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        recipes = [(module, stock.peers(module, Path(scratch))) for module in modules]
    return "\n\n".join(
        f"# {m.name}\n{peers.stock}\n{peers.clang}\n{peers.parallel}" for m, peers in recipes
    )


def _cache_and_split(sections: Sequence[str], options: argparse.Namespace) -> _Tables:
    modules, rounds = options.modules, options.rounds
    unit = f"milliseconds (median of {rounds})"
    if "cold" in sections:
        yield f"Uncached modules of many kernels: {unit}", cold.times_table(modules, rounds)
    if "edit" in sections:
        yield f"One kernel edited: {unit}", edit.times_table(modules, rounds)
    if "hits" in sections:
        yield "A hit through the command: milliseconds", hits.command_table(modules, rounds)
        title = "A hit by RPC / a bare gRPC call: milliseconds"
        yield title, hits.rpc_table(modules, rounds, options.calls)
        title = f"{hits.CLIENTS} clients ask for the same {hits.SHARED_MODULES} modules at once"
        yield title, hits.crowd_table()
    if "stream" in sections:
        yield f"Distinct small modules: {unit}", stream.times_table(options.streamed, rounds)
    if "scale" in sections:
        title = "Modules of small kernels: milliseconds, and megabytes of kilnd and its workers"
        yield title, scale.kernels_table(options.kernels, rounds)
        yield f"A disk cache: {unit}", scale.disk_table(options.entries, rounds)


def _measure(options: argparse.Namespace) -> _Tables:
    sections = options.section or _SECTIONS
    if "commands" in sections:
        yield "The peers' commands", _commands(options.modules)
    if "times" in sections or "stages" in sections:
        measurements = latency.measure(options.modules, options.rounds)
        if "times" in sections:
            title = f"Milliseconds (median of {options.rounds}), and gain over the faster peer"
            yield title, latency.times_table(measurements)
        if "stages" in sections:
            yield "Milliseconds in each stage of an RPC", latency.stages_table(measurements)
    if "memory" in sections:
        title = f"Resident megabytes, with {memory.WORKERS} workers"
        yield title, memory.growth_table(options.modules, options.compiles)
    if "ir" in sections:
        title = f"Milliseconds for large Kiln IR modules (median of {options.rounds})"
        yield title, kiln_ir.scaling_table(kiln_ir.SIZES, options.rounds)
        title = "Milliseconds for the Kiln IR examples, and the share of lowering"
        yield title, kiln_ir.examples_table(options.rounds)
    yield from _cache_and_split(sections, options)
    if "mlir" in sections:
        title = f"Uncached MLIR: milliseconds (median of {options.rounds}), and gain over mlir-opt"
        yield title, mlir.times_table(options.rounds)
    if "source" in sections:
        title = f"Uncached source code, on a warm server: milliseconds (median of {options.rounds})"
        yield title, source.times_table(source.CASES, options.rounds)
    if "waits" in sections:
        unit = f"milliseconds (median of {options.rounds})"
        cases = [source_waits.NVIDIA, source_waits.AMD]
        title = f"Source code through the command, with no server: {unit}"
        yield title, source_waits.command_table(cases[0], options.rounds)
        title = f"A new kernel's source by RPC, with headers seen before: {unit}"
        yield title, source_waits.rpc_table(cases, options.rounds)
    if "code" in sections:
        titles = ["Machine code: Kiln / nvcc", "The kernels that are worse from Kiln: Kiln / nvcc"]
        yield from zip(titles, against_nvcc.tables(options.cuda, options.cuda_flags), strict=True)
    if "launch" in sections:
        title = f"nvcc -c for two chips: milliseconds (median of {options.rounds})"
        yield title, launch.times_table(launch.FILES, options.rounds)
    if "triton" in sections:
        title = f"Triton with and without Kiln: CPU seconds (median of {options.rounds})"
        yield title, triton_ways.times_table(options.rounds)


def _show(title: str, body: str) -> None:
    print(f"\n{title}\n\n{body}", flush=True)


def main() -> None:
    options = _parse_arguments()
    print(_machine(), flush=True)
    report = []
    for title, body in _measure(options):
        _show(title, body)
        report.append(body)
    gains = summary.gains("\n\n".join(report))
    if gains:
        _show("Kiln beside the best alternative for each job", summary.gains_table(gains))
    if options.chart:
        if not gains:
            sys.exit("bench: these sections give nothing to draw")
        options.chart.write_text(chart.draw(gains))


if __name__ == "__main__":
    try:
        main()
    except CompileError as error:
        sys.exit(f"bench: a compile failed:\n{error}")
    except WrongWorkError as error:
        sys.exit(f"bench: the wrong work was timed: {error}")
