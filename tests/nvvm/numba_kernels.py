"""Runs in Numba's Python, and writes the modules that Numba would link for each kernel.

They are NAME-VARIANT/NUMBER.ll as libNVVM gets them, and NUMBER.cu as NVRTC does.
"""

import math
from pathlib import Path
from unittest import mock

# A .pth file imports this where the wheel is installed properly.
import _numba_cuda_redirector  # noqa: F401
import numpy as np
from numba import cuda
from numba.cuda import libdevice
from numba.cuda.cudadrv import nvrtc, nvvm

ALL = 0xFFFFFFFF
PRIMES = np.array([2, 3, 5, 7], np.int32)


def saxpy(a, x, y):
    for i in range(cuda.grid(1), x.size, cuda.gridsize(1)):
        y[i] += a * x[i]


def shuffles(ints, doubles):
    lane = cuda.laneid
    x, y = ints[0, lane], doubles[lane]
    ints[1, lane] = cuda.shfl_sync(ALL, x, 3)
    ints[2, lane] = cuda.shfl_up_sync(ALL, x, 2)
    ints[3, lane] = cuda.shfl_down_sync(ALL, x, 5)
    ints[4, lane] = cuda.shfl_xor_sync(ALL, x, 1)
    for distance in (16, 8, 4, 2, 1):
        y += cuda.shfl_xor_sync(ALL, y, distance)
    doubles[lane] = y


def votes(out):
    lane = cuda.laneid
    out[0, lane] = cuda.ballot_sync(ALL, lane % 3 == 0)
    out[1, lane] = cuda.all_sync(ALL, lane < 31) + 2 * cuda.all_sync(ALL, lane < 32)
    out[2, lane] = cuda.any_sync(ALL, lane == 32) + 2 * cuda.any_sync(ALL, lane == 31)
    out[3, lane] = cuda.eq_sync(ALL, lane < 9) + 2 * cuda.eq_sync(ALL, lane > 99)
    out[4, lane] = cuda.match_any_sync(ALL, lane // 8)
    mask, same = cuda.match_all_sync(ALL, 2.5)
    out[5, lane] = mask if same else 0
    if lane < 4:
        cuda.syncwarp(0xF)
        out[6, lane] = cuda.ballot_sync(0xF, True) & cuda.activemask()
    out[7, lane] = cuda.popc(cuda.lanemask_lt()) + cuda.warpsize


def blocks(out):
    t = cuda.threadIdx.x
    fixed = cuda.shared.array(64, np.int32)
    dynamic = cuda.shared.array(0, np.int32)
    own = cuda.local.array(4, np.int32)
    primes = cuda.const.array_like(PRIMES)
    for i in range(4):
        own[i] = primes[i] * t
    fixed[t], dynamic[t] = own[t % 4], t
    cuda.threadfence_block()
    cuda.syncthreads()
    out[0, t] = fixed[63 - t] + dynamic[t ^ 1]
    out[1, t] = cuda.syncthreads_count(np.int32(t % 4 == 0))
    out[2, t] = cuda.syncthreads_and(np.int32(t < 63)) + 2 * cuda.syncthreads_or(np.int32(t == 63))
    cuda.threadfence()
    cuda.threadfence_system()


def atomics(words, longs, floats, doubles):
    t = cuda.threadIdx.x
    cuda.atomic.add(words, 0, t)
    cuda.atomic.inc(words, 1, 4)
    cuda.atomic.dec(words, 2, 4)
    cuda.atomic.max(words, 3, t)
    cuda.atomic.xor(words, 4, t)
    cuda.atomic.cas(words, 5, 0, 9)
    cuda.atomic.exch(words, 6, 8)
    cuda.atomic.inc(longs, 0, 4)
    cuda.atomic.add(floats, 0, 0.5)
    cuda.atomic.sub(floats, 1, 0.25)
    cuda.atomic.max(floats, 2, t)
    cuda.atomic.add(doubles, 0, t)
    cuda.atomic.nanmin(doubles, 1, -t)


@cuda.jit(device=True)
def polar(x, y):
    return math.hypot(x, y), math.atan2(y, x)


def functions(x, out):
    t = cuda.threadIdx.x
    v = x[t]
    out[0, t], out[1, t] = polar(v, 2.0)
    out[2, t] = math.exp(v) + math.sqrt(v) * math.sin(v)
    out[3, t] = v**3 + v // 0.75 + v % 0.75
    out[4, t] = abs(complex(v, 1) * complex(2, v))
    out[5, t] = cuda.fma(v, v, 1.0) + round(v) + min(v, 1.0) + cuda.clz(np.int32(t))
    out[6, t], out[7, t] = libdevice.sincos(v)


def halves(x):
    t = cuda.threadIdx.x
    x[t] = x[t] * x[t] - x[t]


def printing(x):
    print("x is", x[0], 2.5)


KERNELS = {
    saxpy: "float32, float32[::1], float32[::1]",
    shuffles: "int32[:, ::1], float64[::1]",
    votes: "uint32[:, ::1],",
    blocks: "int32[:, ::1],",
    atomics: "uint32[::1], uint64[::1], float32[::1], float64[::1]",
    functions: "float64[::1], float64[:, ::1]",
    printing: "int32[::1],",
}
VARIANTS = {
    "plain": {},
    "lines": {"lineinfo": True, "launch_bounds": (64, 2)},
    "debug": {"debug": True, "opt": False},
}


def write(kernel, types, variant):
    with (
        mock.patch.object(nvvm, "CompilationUnit") as unit,
        mock.patch.object(nvrtc, "compile", return_value=("", "")) as source,
    ):
        options = {"device": False, "abi": "numba", "output": "ptx", **VARIANTS[variant]}
        cuda.compile_all(kernel, f"void({types})", cc=(9, 0), **options)
    files = [(".ll", call.args[0].decode()) for call in unit().add_module.call_args_list]
    files += [(".cu", call.args[0]) for call in source.call_args_list]
    folder = Path(f"{kernel.__name__}-{variant}")
    folder.mkdir()
    for number, (ending, text) in enumerate(files):
        (folder / f"{number}{ending}").write_text(text)


if __name__ == "__main__":
    with mock.patch("numba.cuda.dispatcher.get_current_device") as device:
        device().compute_capability = (9, 0)
        write(halves, "float16[::1],", "plain")
        for kernel, types in KERNELS.items():
            for variant in VARIANTS:
                write(kernel, types, variant)
