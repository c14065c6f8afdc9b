"""Times kiln-launch beside plain nvcc, ccache and sccache, on `nvcc -c` for two chips.

That is nvcc 12.4, since sccache 0.16 fails with the plans of 13.5.
"""

import contextlib
import dataclasses
import itertools
import json
import re
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.bench import kiln_calls, source, table, timing
from tests.support import process, tools
from tests.support.install import Install
from tests.support.server import Server

FILES = ["activations.cu", "cub_sort.cu", "layer_norm.cu"]
CALLERS = 8

_CHIPS = [f"-gencode=arch=compute_{number},code=sm_{number}" for number in [80, 90]]
_RUNS_OF_A_HIT = 5
_numbers = itertools.count(1)


@dataclasses.dataclass(frozen=True)
class _Site:
    """Two checkouts of one file, and the caches."""

    folder: Path
    name: str

    def check_out(self) -> None:
        """Each kernel's body is new, so that no cache has any step."""
        edit = f"if (blockIdx.z == {next(_numbers)}) return;"
        text = (source.INPUTS / self.name).read_text()
        text = re.sub(r"__global__[^{]*\{", lambda head: head[0] + edit, text)
        for checkout in ["first", "second"]:
            (self.folder / checkout / ".git").mkdir(parents=True, exist_ok=True)
            (self.folder / checkout / self.name).write_text(text)

    def variables(self) -> dict[str, str]:
        return {
            "PATH": str(tools.system("g++").parent),
            "KILN_CACHE_DIR": str(self.folder / "kiln"),
            "CCACHE_DIR": str(self.folder / "ccache"),
            "SCCACHE_DIR": str(self.folder / "sccache"),
            "SCCACHE_SERVER_UDS": str(self.folder / "sccache.socket"),
        }

    def compile(
        self, *launcher: Path, checkout: str = "first", output: str = "k.o", **more: str
    ) -> None:
        # With relative paths, ccache too hits from the second checkout.
        command = [*launcher, tools.old_nvcc(), "-O2", *_CHIPS, "-c", self.name, "-o", output]
        process.run(command, cwd=self.folder / checkout, env=self.variables() | more).check()

    def launch(self, **settings: str) -> None:
        self.compile(Install().program("kiln-launch"), **settings)

    def counts(self) -> Mapping[str, int]:
        stats = Install().kiln("cache", "stats", "--json", env=self.variables()).check().stdout
        counts: Mapping[str, int] = json.loads(stats)["launch"]
        return counts

    @contextlib.contextmanager
    def sccache(self) -> Iterator[Path]:
        program = tools.sccache()
        subprocess.run(
            [program, "--start-server"],
            env=self.variables(),
            check=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            yield program
        finally:
            process.run([program, "--stop-server"], env=self.variables())


def _cpu_milliseconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1000


def _after_edits(site: _Site, ways: timing.Ways, rounds: int) -> dict[str, float]:
    """The wall time of each way, and as "NAME CPU" that of its processes."""

    def one_round() -> dict[str, float]:
        times = {}
        for name, work in ways.items():
            site.check_out()
            start = _cpu_milliseconds()
            times[name] = timing.milliseconds(work)
            times[f"{name} CPU"] = _cpu_milliseconds() - start
        return times

    return timing.medians(one_round() for _ in range(rounds))


def _crowd(site: _Site) -> None:
    with ThreadPoolExecutor(CALLERS) as threads:
        list(threads.map(lambda number: site.launch(output=f"{number}.o"), range(CALLERS)))


def _preprocessing(site: _Site) -> Callable[[], None]:
    """What nvcc's plan has of it."""
    command = [tools.old_nvcc(), "-O2", *_CHIPS, "-M", site.name]
    return lambda: process.run(command, cwd=site.folder / "first", env=site.variables()).check()


def _hits(site: _Site, server: Server, rounds: int) -> dict[str, float]:
    ccache = tools.system("ccache")
    fresh = itertools.count()

    def on_a_fresh_machine() -> None:
        cache = site.folder / f"fresh{next(fresh)}"
        # A machine hashes its compilers once, and not for each file.
        shutil.copytree(site.folder / "before", cache)
        start = time.perf_counter()
        site.launch(KILN_SERVER=server.address, KILN_CACHE_DIR=str(cache), checkout="second")
        times["fresh"].append((time.perf_counter() - start) * 1000)

    times: dict[str, list[float]] = {"fresh": []}
    site.launch(KILN_SERVER=server.address, KILN_CACHE_DIR=str(site.folder / "before"))
    site.check_out()
    # ccache does not trust a file of this second.
    time.sleep(1.1)
    site.launch(KILN_SERVER=server.address)
    site.compile(ccache)
    before, misses = site.counts().get("hits", 0), server.counts().misses
    runs = rounds * _RUNS_OF_A_HIT
    repeats = {
        "repeat": site.launch,
        "second": lambda: site.launch(checkout="second"),
        "ccache": lambda: site.compile(ccache),
    }
    result = timing.interleave(repeats, runs)
    kiln_calls.expect("hits of kiln-launch", site.counts()["hits"] - before, 2 * runs)
    stats = process.run([ccache, "--print-stats"], env=site.variables()).check().stdout
    kiln_calls.expect("hits of ccache", int(re.findall(r"direct_cache_hit\t(\d+)", stats)[0]), runs)
    with site.sccache() as sccache:
        site.compile(sccache)
        ways = {"whole": on_a_fresh_machine, "sccache": lambda: site.compile(sccache)}
        result |= timing.interleave(ways, rounds)
    kiln_calls.expect("misses on the server", server.counts().misses, misses)
    return result | timing.medians({"fresh": each} for each in times["fresh"])


def _measure(site: _Site, server: Server, rounds: int) -> dict[str, float]:
    site.check_out()
    site.launch()
    local_steps = site.counts()["localSteps"]
    ways = {
        "nvcc": site.compile,
        "alone": site.launch,
        "served": lambda: site.launch(KILN_SERVER=server.address),
        "crowd": lambda: _crowd(site),
        "preprocessing": _preprocessing(site),
    }
    times = _after_edits(site, ways, rounds)
    kiln_calls.expect("local steps", site.counts()["localSteps"], local_steps * (1 + 2 * rounds))
    return times | _hits(site, server, rounds)


def _rows(name: str, t: Mapping[str, float]) -> list[list[str]]:
    ideal = t["nvcc CPU"] + (CALLERS - 1) * t["preprocessing CPU"]
    jobs = [
        ("a repeat", t["repeat"], "ccache's hit", t["ccache"]),
        ("a repeat, from a second checkout", t["second"], "ccache's hit", t["ccache"]),
        ("a fresh machine", t["fresh"], "nvcc", t["nvcc"]),
        ("a fresh machine", t["fresh"], "sccache's hit", t["sccache"]),
        ("a miss with a server, CPU", t["served CPU"], "nvcc", t["nvcc CPU"]),
        ("a miss with no server", t["alone"], "nvcc", t["nvcc"]),
        ("a miss with no server, CPU", t["alone CPU"], "nvcc", t["nvcc CPU"]),
        (f"{CALLERS} callers, CPU", t["crowd CPU"], f"1 compile, {CALLERS} preprocessings", ideal),
    ]
    return [
        [name, job, f"{ours:.1f}", peer, f"{theirs:.1f}", f"{theirs / ours:.2f}x"]
        for job, ours, peer, theirs in jobs
    ]


def times_table(files: Sequence[str], rounds: int) -> str:
    rows = []
    for name in files:
        with tempfile.TemporaryDirectory() as folder:
            site = _Site(Path(folder).resolve(), name)
            flags = ["--toolchain", tools.old_nvcc(), "--cache-dir", site.folder / "served"]
            path = [tools.system("env"), f"PATH={site.variables()['PATH']}"]
            with Server(*flags, workers=timing.CORES, cache=True, launcher=path) as server:
                rows += _rows(name, _measure(site, server, rounds))
    return table.render(
        ["source", "work", "kiln-launch", "beside", "its time", "launch gain"], rows
    )
