"""Follows time and memory as a module gains kernels, and the disk cache entries."""

import contextlib
import os
import re
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from tests.bench import generate, kiln_calls, memory, stock, table, timing
from tests.bench.corpus import Module
from tests.bench.recipe import Recipe
from tests.support import process
from tests.support.install import REPOSITORY, Install
from tests.support.server import Server

KERNELS = [32, 320, 3200]
ENTRIES = [1000, 10_000, 100_000]
# Larger modules take so long that a third of the rounds is as steady.
_MOST_KERNELS_FOR_ALL_ROUNDS = 1000
_DISK_LOAD = REPOSITORY / "tests/bench/disk_load"


class _PeakMemory(threading.Thread):
    """Of kilnd and its workers together. It polls, since a worker that grows large is replaced."""

    def __init__(self, server: Server) -> None:
        super().__init__()
        self._server = server
        self._samples: list[float] = []
        self._done = threading.Event()

    def __enter__(self) -> "_PeakMemory":
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self.join()

    def run(self) -> None:
        while not self._done.wait(0.2):
            self.megabytes()

    def megabytes(self) -> float:
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            pids = [self._server.pid, *self._server.workers()]
            self._samples.append(sum(memory.megabytes(pid, "VmHWM") for pid in pids))
        return max(self._samples, default=0)


def _module_round(module: Module, peer: Recipe, kernels: int, edit: int) -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server("--cache-dir", Path(folder, "cache"), workers=timing.CORES, cache=True) as server,
        _PeakMemory(server) as peak,
    ):
        others = generate.small_kernels(
            module.architecture, range(kernels, kernels + 16), Path(folder)
        )
        kiln_calls.rpc(others, server)  # Starts the workers.
        edited = generate.edited(module, edit, Path(folder))
        results = []
        sample = timing.one_round(
            {"stock": peer.run, "cold": lambda: results.append(kiln_calls.rpc(module, server))}
        )
        sample["cold peak"] = peak.megabytes()
        sample["edit"] = timing.milliseconds(lambda: results.append(kiln_calls.rpc(edited, server)))
        sample["edit peak"] = peak.megabytes()
    kiln_calls.expect(f"{module.name}: kernels", len(results[0].kernels), kernels)
    kiln_calls.expect_work(module, results[0], "MISS", compiled_parts=results[0].parts)
    kiln_calls.expect_work(module, results[1], "PARTIAL", compiled_parts=1)
    return sample | {"parts": results[0].parts}


def _module_row(architecture: str, kernels: int, rounds: int) -> list[str]:
    print(f"scale: {kernels} kernels for {architecture}", file=sys.stderr)
    if kernels > _MOST_KERNELS_FOR_ALL_ROUNDS:
        rounds = max(1, rounds // 3)
    with tempfile.TemporaryDirectory() as folder:
        module = generate.small_kernels(architecture, range(kernels), Path(folder))
        peer = stock.peers(module, Path(folder)).stock
        found = timing.medians(_module_round(module, peer, kernels, i + 1) for i in range(rounds))
    row = [architecture, f"{kernels:,}", f"{found['parts']:,.0f}", f"{found['stock']:.0f}"]
    for way in ["cold", "edit"]:
        row += [f"{found[way]:.0f}", f"{found[way] / kernels:.2f}"]
        row += [f"{found['stock'] / found[way]:.2f}x", f"{found[f'{way} peak']:.0f}"]
    return row


def kernels_table(sizes: Sequence[int], rounds: int) -> str:
    rows = [_module_row(a, size, rounds) for a in generate.ARCHITECTURES for size in sizes]
    each = ["a kernel", "gain", "peak MB"]
    header = ["architecture", "kernels", "parts", "stock tools", "cold", *each, "edited", *each]
    return table.render(header, rows)


def _disk_round(cache: Path, entries: int) -> dict[str, float]:
    def load(verb: str) -> list[float]:
        done = process.run([_DISK_LOAD, verb, cache / "results-v1", entries])
        return [float(word) for word in done.check().stdout.split()]

    def stats() -> None:
        text = Install().kiln("cache", "stats", "--cache-dir", cache).check().stdout
        kiln_calls.expect("entries", re.findall(r"(\d+) entr", text), [str(entries)])

    sample = dict(zip(["hit", "read", "write", "plain write"], load("fill"), strict=True))
    du = Path(os.environ["KILN_SYSTEM_ROOT"], "bin/du")
    sample |= timing.one_round({"stats": stats, "du": lambda: process.run([du, cache]).check()})
    return sample | {"eviction": load("evict")[0]}


def disk_table(sizes: Sequence[int], rounds: int) -> str:
    pairs = [("hit", "read"), ("write", "plain write"), ("stats", "du"), ("eviction", "du")]
    rows = []
    for entries in sizes:
        with tempfile.TemporaryDirectory() as folder:
            times = timing.medians(_disk_round(Path(folder), entries) for _ in range(rounds))
        cells = [f"{times[a]:.3f} / {times[b]:.3f} = {times[a] / times[b]:.1f}x" for a, b in pairs]
        rows.append([f"{entries:,}", *cells])
    return table.render(["entries", *(f"{ours} / {peer}" for ours, peer in pairs)], rows)
