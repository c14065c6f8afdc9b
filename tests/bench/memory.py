"""Follows the resident memory of kilnd and its workers over many compiles."""

import itertools
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kiln.v1 import compiler_pb2

from tests.bench import kiln_calls, table
from tests.bench.corpus import Module
from tests.support.server import Server

WORKERS = 2
_SAMPLES = 10
_MODULES_PER_VENDOR = 3


def megabytes(pid: int, field: str = "VmRSS") -> float:
    """A field of /proc/PID/status: the resident set, or with "VmHWM" its peak."""
    found = re.search(
        rf"^{field}:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text(), re.MULTILINE
    )
    return int(found[1]) * 1024 / 1e6 if found else 0


def _smallest(modules: Sequence[Module]) -> list[Module]:
    by_size = sorted(modules, key=lambda module: module.path.stat().st_size)
    nvidia = [module for module in by_size if module.is_nvidia]
    amd = [module for module in by_size if not module.is_nvidia]
    return nvidia[:_MODULES_PER_VENDOR] + amd[:_MODULES_PER_VENDOR]


def growth_table(modules: Sequence[Module], compiles: int) -> str:
    """Also counts the workers seen, because replacing one would hide its growth."""
    jobs = itertools.cycle(_smallest(modules))
    rows = []
    seen: set[int] = set()
    with Server(workers=WORKERS) as server, ThreadPoolExecutor(WORKERS) as clients:
        server.stub.ListTargets(compiler_pb2.ListTargetsRequest())  # Waits for a worker.
        marks = sorted({compiles * step // _SAMPLES for step in range(_SAMPLES + 1)})
        for done, mark in itertools.pairwise([0, *marks]):
            batch = itertools.islice(jobs, mark - done)
            list(clients.map(kiln_calls.rpc, batch, itertools.repeat(server)))
            workers = server.workers()
            seen.update(workers)
            rows.append(
                [
                    str(mark or "0 (idle)"),
                    f"{megabytes(server.pid):.1f}",
                    f"{sum(map(megabytes, workers)):.1f}",
                    str(len(seen)),
                ]
            )
    return table.render(["compiles", "kilnd", "all workers", "workers seen"], rows)
