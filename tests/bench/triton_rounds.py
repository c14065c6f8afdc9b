"""Runs in Triton's Python: triton_rounds.py ROUNDS UNCACHED_SERVER CACHED_SERVER.

Prints a line of JSON for each kernel. With 0 rounds it only fills the second server's cache.
"""

import json
import random
import sys
import time

import kiln.triton
import triton
from triton.backends import backends

from tests.triton.triton_kernels import CASES, TARGETS, compile_case

REPLACED = ["ptx", "cubin", "amdgcn", "hsaco"]
spent = []


def timed(function):
    def run(*arguments):
        start = time.perf_counter()
        result = function(*arguments)
        spent.append((time.perf_counter() - start) * 1000)
        return result

    return run


def time_stages(_, stages, *rest):
    stages.update({name: timed(stages[name]) for name in REPLACED if name in stages})


class Switch:
    """One client, which stays enabled as in a real program, with two servers behind it."""

    def __init__(self, uncached, cached):
        self.clients = {"uncached": kiln.Client(uncached), "cached": kiln.Client(cached)}
        self.way = "cached"
        tritons = dict(backends)
        kiln.triton.enable(self)
        self.backends = {"Triton": tritons} | {way: dict(backends) for way in self.clients}

    def __getattr__(self, method):
        return getattr(self.clients[self.way], method)

    def measure(self, way, case, target):
        """The milliseconds of the replaced stages, and of the whole compile."""
        self.way = way
        backends.update(self.backends[way])
        spent.clear()
        timed(compile_case)(case, target)
        return sum(spent[:-1]), spent[-1]


def main(rounds, uncached, cached):
    triton.knobs.compilation.always_compile = True
    triton.knobs.runtime.add_stages_inspection_hook = time_stages
    switch = Switch(uncached, cached)
    for architecture, target in TARGETS.items():
        for name, case in CASES.items():
            if rounds == 0:
                switch.measure("cached", case, target)
                continue
            samples = {way: [] for way in switch.backends}
            for _ in range(rounds):
                for way in random.sample(list(samples), len(samples)):
                    samples[way].append(switch.measure(way, case, target))
            print(json.dumps([f"{name}.{architecture}", samples]), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), *sys.argv[2:])
