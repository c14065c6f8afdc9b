"""What NVIDIA's driver on this machine can load."""

import ctypes
import functools
import re


@functools.cache
def _cuda_of_driver() -> int | None:
    """The major release of CUDA that the driver is for."""
    try:
        library = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    version = ctypes.c_int()
    # This call needs no cuInit, which would spoil a later fork.
    failed = library.cuDriverGetVersion(ctypes.byref(version))
    return None if failed or not version.value else version.value // 1000


def is_older_than(oldest_driver: str) -> bool:
    """Takes such as "CUDA 13.0 (driver 580)". False if there is no driver."""
    needed, present = re.match(r"CUDA (\d+)", oldest_driver), _cuda_of_driver()
    return needed is not None and present is not None and present < int(needed[1])
