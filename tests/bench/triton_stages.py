"""Times Triton's compile with its own back end, and with Kiln's."""

import json
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean, median

from tests.bench import kiln_calls, table, timing
from tests.support import tools
from tests.support.install import REPOSITORY
from tests.support.server import Server

_WAYS = ["Triton", "uncached", "cached"]


def _measure(rounds: int) -> dict[str, list[float]]:
    """For each kernel, the stages' milliseconds in each way, and then the whole compile's."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(workers=timing.CORES) as uncached,
        Server(workers=timing.CORES, cache=True) as cached,
    ):
        env = tools.triton_environment(Path(folder))
        env["PYTHONPATH"] = f"{REPOSITORY}/services/python:{REPOSITORY}"

        def run(count: int) -> list[str]:
            program = [str(tools.triton_python()), "-B", "-m", "tests.bench.triton_rounds"]
            command = [*program, str(count), uncached.address, cached.address]
            return subprocess.check_output(command, cwd=folder, env=env, text=True).splitlines()

        run(0)
        lines = run(rounds)
        hits = kiln_calls.status(cached).results.hits
        kiln_calls.expect("hits for Triton's kernels", hits, len(lines) * rounds)
    return {
        name: [median(each[part] for each in samples[way]) for part in (0, 1) for way in _WAYS]
        for name, samples in map(json.loads, lines)
    }


def times_table(rounds: int) -> str:
    rows, gains = [], []
    for name, times in _measure(rounds).items():
        gains.append([times[own] / times[own + way] for own in (0, 3) for way in (1, 2)])
        rows.append([name, *(f"{t:.1f}" for t in times[:4]), *(f"{g:.2f}x" for g in gains[-1])])
    means = [f"{geometric_mean(column):.2f}x" for column in zip(*gains, strict=True)]
    header = ["kernel", "Triton's stages", "uncached", "cached", "Triton's whole"]
    header += ["stages, uncached", "stages, cached", "whole, uncached", "whole, cached"]
    return table.render(header, [*rows, ["geometric mean", *[""] * 4, *means]])
