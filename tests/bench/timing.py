"""Times several ways to do one thing, interleaved so that the machine's noise reaches all alike."""

import os
import random
import time
from collections.abc import Callable, Iterable, Mapping
from statistics import median

# How many workers Kiln gets, and how many threads or processes a parallel peer.
CORES = len(os.sched_getaffinity(0))

Ways = Mapping[str, Callable[[], object]]


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def one_round(ways: Ways) -> dict[str, float]:
    """The milliseconds of each way, run in a random order."""
    return {name: milliseconds(ways[name]) for name in random.sample(list(ways), len(ways))}


def medians(rounds: Iterable[Mapping[str, float]]) -> dict[str, float]:
    samples = list(rounds)
    return {name: median(sample[name] for sample in samples) for name in samples[0]}


def interleave(ways: Ways, rounds: int) -> dict[str, float]:
    return medians(one_round(ways) for _ in range(rounds))
