"""Times Kiln beside the stock tools and one clang call, and follows its memory."""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tests.bench import (
    cold,
    corpus,
    edit,
    hits,
    kiln_ir,
    latency,
    memory,
    mlir,
    scale,
    source,
    stock,
    stream,
    triton_stages,
)
from tests.bench.kiln_calls import WrongWorkError
from tests.bench.recipe import CompileError

_SECTIONS = ["times", "stages", "memory", "ir", "cold", "edit", "hits", "stream", "scale"]
_SECTIONS += ["mlir", "source", "triton"]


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
    options = parser.parse_args()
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


def _show(title: str, body: str) -> None:
    print(f"\n{title}\n\n{body}", flush=True)


def _show_cache_and_split(sections: Sequence[str], options: argparse.Namespace) -> None:
    modules, rounds = options.modules, options.rounds
    unit = f"milliseconds (median of {rounds})"
    if "cold" in sections:
        _show(f"Uncached modules of many kernels: {unit}", cold.times_table(modules, rounds))
    if "edit" in sections:
        _show(f"One kernel edited: {unit}", edit.times_table(modules, rounds))
    if "hits" in sections:
        _show("A hit through the command: milliseconds", hits.command_table(modules, rounds))
        title = "A hit by RPC / a bare gRPC call: milliseconds"
        _show(title, hits.rpc_table(modules, rounds, options.calls))
        title = f"{hits.CLIENTS} clients ask for the same {hits.SHARED_MODULES} modules at once"
        _show(title, hits.crowd_table())
    if "stream" in sections:
        _show(f"Distinct small modules: {unit}", stream.times_table(options.streamed, rounds))
    if "scale" in sections:
        title = "Modules of small kernels: milliseconds, and megabytes of kilnd and its workers"
        _show(title, scale.kernels_table(options.kernels, rounds))
        _show(f"A disk cache: {unit}", scale.disk_table(options.entries, rounds))


def main() -> None:
    options = _parse_arguments()
    sections = options.section or _SECTIONS
    print(_machine(), flush=True)
    if "commands" in sections:
        _show("The peers' commands", _commands(options.modules))
    if "times" in sections or "stages" in sections:
        measurements = latency.measure(options.modules, options.rounds)
        if "times" in sections:
            title = f"Milliseconds (median of {options.rounds}), and gain over the faster peer"
            _show(title, latency.times_table(measurements))
        if "stages" in sections:
            _show("Milliseconds in each stage of an RPC", latency.stages_table(measurements))
    if "memory" in sections:
        title = f"Resident megabytes, with {memory.WORKERS} workers"
        _show(title, memory.growth_table(options.modules, options.compiles))
    if "ir" in sections:
        title = f"Milliseconds for large Kiln IR modules (median of {options.rounds})"
        _show(title, kiln_ir.scaling_table(kiln_ir.SIZES, options.rounds))
        title = "Milliseconds for the Kiln IR examples, and the share of lowering"
        _show(title, kiln_ir.examples_table(options.rounds))
    _show_cache_and_split(sections, options)
    if "mlir" in sections:
        title = f"Uncached MLIR: milliseconds (median of {options.rounds}), and gain over mlir-opt"
        _show(title, mlir.times_table(options.rounds))
    if "source" in sections:
        title = f"Uncached source code, on a warm server: milliseconds (median of {options.rounds})"
        _show(title, source.times_table(source.CASES, options.rounds))
    if "triton" in sections:
        title = f"Triton's back end and Kiln's: milliseconds (median of {options.rounds}), and gain"
        _show(title, triton_stages.times_table(options.rounds))


if __name__ == "__main__":
    try:
        main()
    except CompileError as error:
        sys.exit(f"bench: a compile failed:\n{error}")
    except WrongWorkError as error:
        sys.exit(f"bench: the wrong work was timed: {error}")
