"""The CPU time in which a fresh process gets Triton's kernels, with and without Kiln."""

import random
import subprocess
import tempfile
from pathlib import Path

from tests.bench import kiln_calls, table, timing
from tests.support import process
from tests.support.server import Server
from tests.triton import releases

_NVIDIA = ["sm_80", "sm_90a"]
# Those for which Kiln has something to do.
_ARCHITECTURES = {"3.6": [*_NVIDIA, "gfx942", "gfx1100"], "3.9": _NVIDIA}


def _cpu_seconds(server: Server | None) -> float:
    return sum(map(process.cpu_seconds, [server.pid, *server.workers()])) if server else 0


def _run(name: str, home: Path, server: Server | None) -> tuple[int, float]:
    """The number of kernels, and the seconds with the server's. Triton's cache is under `home`."""
    release = releases.find(name, home)
    program = [str(release.python), "-B", "-m", "tests.bench.triton_program"]
    command = [*program, server.address if server else "", *_ARCHITECTURES[name]]
    before = _cpu_seconds(server)
    count, seconds = subprocess.check_output(command, cwd=home, env=release.variables).split()
    return int(count), float(seconds) + _cpu_seconds(server) - before


def _row(name: str, rounds: int) -> list[str]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(workers=timing.CORES) as uncached,
        Server(workers=timing.CORES, cache=True) as cached,
    ):
        shared = Path(folder)
        # Each with its server, and whether Triton's cache has the kernels.
        ways = [(None, False), (uncached, False), (cached, False), (None, True), (cached, True)]
        _run(name, shared, None)
        count, _ = _run(name, shared, cached)

        def one_round() -> dict[str, float]:
            seconds = {}
            for index, (server, is_shared) in random.sample(list(enumerate(ways)), len(ways)):
                home = shared if is_shared else Path(tempfile.mkdtemp(dir=folder))
                seconds[str(index)] = _run(name, home, server)[1]
            return seconds

        medians = timing.medians(one_round() for _ in range(rounds))
        kiln_calls.expect("hits for Triton's kernels", cached.counts().hits, count * rounds)
    return [name, str(count), *(f"{medians[each]:.2f}" for each in sorted(medians))]


def times_table(rounds: int) -> str:
    header = ["Triton", "compiles", "alone", "Kiln, new", "Kiln's hit"]
    header += ["its own cache", "its own cache, with Kiln"]
    return table.render(header, [_row(name, rounds) for name in _ARCHITECTURES])
