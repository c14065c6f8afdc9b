"""Runs in Triton's Python: triton_program.py SERVER ARCHITECTURE... With no server, Kiln is off.

Compiles each kernel, and prints their number and the CPU seconds of this process and its children.
"""

import os
import sys

from triton.runtime.cache import triton_key

from tests.support import process
from tests.triton.triton_kernels import CASES, TARGETS, compile_case


def cpu_seconds() -> float:
    # The client calls through a process of its own, which is still alive.
    living = sum(map(process.cpu_seconds, process.children(os.getpid())))
    return sum(os.times()[:4]) + living


def main(server: str, *architectures: str) -> None:
    # Triton hashes its own library once, whatever compiles.
    triton_key()
    start = cpu_seconds()
    if server:
        import kiln.triton

        kiln.triton.enable(kiln.Client(server))
    kernels = [compile_case(case, TARGETS[a]) for a in architectures for case in CASES.values()]
    assert all(hasattr(each.metadata, "kiln_fingerprint") == bool(server) for each in kernels)
    print(len(kernels), cpu_seconds() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
