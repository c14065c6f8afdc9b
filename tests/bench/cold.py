"""Times uncached compiles of the modules that Kiln cuts by kernel."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from tests.bench import kiln_calls, stock, table, timing
from tests.bench.corpus import Module
from tests.support.server import Server

_WAYS = ["stock tools", "parallel peer", "RPC", "embedded"]


def _measure(module: Module, first: bytes, server: Server, rounds: int) -> dict[str, float]:
    def rpc() -> None:
        result = kiln_calls.rpc(module, server)
        kiln_calls.expect_work(module, result, "MISS", compiled_parts=result.parts)

    with tempfile.TemporaryDirectory() as scratch:
        peers = stock.peers(module, Path(scratch))
        embedded = kiln_calls.command(module, Path(scratch), "--no-cache")
        runs = [peers.stock.run, peers.parallel.run, rpc, embedded.run]
        times = timing.interleave(dict(zip(_WAYS, runs, strict=True)), rounds)
        same = embedded.output.read_bytes() == first
        kiln_calls.expect(f"{module.name}: embedded gives the binary of the RPC", same, True)
    return times


def times_table(modules: Sequence[Module], rounds: int) -> str:
    rows, gains = [], []
    with Server(workers=timing.CORES) as server:
        for module in modules:
            first = kiln_calls.rpc(module, server)
            if not first.parts:
                continue
            print(f"cold: {module.name}", file=sys.stderr)
            times = _measure(module, first.artifacts[0].data, server, rounds)
            gains.append([times["stock tools"] / times[way] for way in _WAYS[1:]])
            cells = [*(f"{times[way]:.0f}" for way in _WAYS), *(f"{g:.2f}x" for g in gains[-1])]
            rows.append([module.name, str(first.parts), *cells])
    if not rows:
        return "Kiln cuts none of these modules."
    means = [f"{geometric_mean(column):.2f}x" for column in zip(*gains, strict=True)]
    rows.append(["geometric mean", "", *[""] * len(_WAYS), *means])
    return table.render(["module", "parts", *_WAYS, *(f"{w} gain" for w in _WAYS[1:])], rows)
