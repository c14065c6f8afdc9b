"""Times each way from IR to a binary, interleaved so that the machine's noise reaches all alike."""

import collections
import dataclasses
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import geometric_mean, median

from tests.bench import kiln_calls, stock, table, timing
from tests.bench.corpus import Module
from tests.support.server import Server

_PEERS = ["stock tools", "clang"]
_KILN = ["RPC", "--server", "embedded"]


@dataclasses.dataclass(frozen=True)
class Measurement:
    """Medians, in milliseconds."""

    module: Module
    ways: dict[str, float]
    stages: dict[str, float]

    def speedup(self, way: str) -> float:
        return min(self.ways[peer] for peer in _PEERS) / self.ways[way]


def _measure_module(module: Module, server: Server, scratch: Path, rounds: int) -> Measurement:
    stage_samples: list[dict[str, float]] = []

    def rpc() -> None:
        stages: dict[str, float] = collections.defaultdict(float)
        for each in kiln_calls.rpc(module, server).timings:
            stages[each.stage] += each.wall_microseconds / 1000
        stage_samples.append(stages)

    peers = stock.peers(module, scratch)
    ways: dict[str, Callable[[], None]] = {
        "stock tools": peers.stock.run,
        "clang": peers.clang.run,
        "RPC": rpc,
        "--server": kiln_calls.command(module, scratch, "--server", server.address).run,
        "embedded": kiln_calls.command(module, scratch, "--no-cache").run,
    }
    for warm_up in ways.values():
        warm_up()
    stage_samples.clear()

    return Measurement(
        module,
        timing.interleave(ways, rounds),
        {stage: median(sample[stage] for sample in stage_samples) for stage in stage_samples[0]},
    )


def measure(modules: Sequence[Module], rounds: int) -> list[Measurement]:
    measurements = []
    with Server() as server, tempfile.TemporaryDirectory() as scratch:
        for number, module in enumerate(modules, 1):
            print(f"[{number}/{len(modules)}] {module.name}", file=sys.stderr)
            measurements.append(_measure_module(module, server, Path(scratch), rounds))
    return measurements


def times_table(measurements: Sequence[Measurement]) -> str:
    rows = [
        [
            m.module.name,
            *(f"{m.ways[way]:.1f}" for way in _PEERS + _KILN),
            *(f"{m.speedup(way):.2f}x" for way in _KILN),
        ]
        for m in measurements
    ]
    means = [f"{geometric_mean(m.speedup(way) for m in measurements):.2f}x" for way in _KILN]
    rows.append(["geometric mean", *[""] * len(_PEERS + _KILN), *means])
    return table.render(["module", *_PEERS, *_KILN, *(f"{way} gain" for way in _KILN)], rows)


def stages_table(measurements: Sequence[Measurement]) -> str:
    stages = list(dict.fromkeys(stage for m in measurements for stage in m.stages))
    rows = [
        [
            m.module.name,
            *(f"{m.stages[stage]:.1f}" if stage in m.stages else "" for stage in stages),
            f"{m.ways['RPC'] - sum(m.stages.values()):.1f}",
            f"{(m.stages['legalize'] + m.stages['check']) / m.ways['RPC']:.1%}",
        ]
        for m in measurements
    ]
    return table.render(["module", *stages, "rest", "legalize + check"], rows)
