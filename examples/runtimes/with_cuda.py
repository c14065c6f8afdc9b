"""Compiles a kernel for the first NVIDIA GPU, and runs it through the CUDA driver."""

import ctypes
from ctypes import byref, c_float, c_int, c_size_t, c_void_p

import kiln
from reverse import module

CAPABILITY_MAJOR, CAPABILITY_MINOR = 75, 76
MAX_DYNAMIC_SHARED_BYTES = 8

cuda = ctypes.CDLL("libcuda.so.1")


def call(name: str, *arguments: object) -> None:
    if status := getattr(cuda, name)(*arguments):
        raise RuntimeError(f"{name} failed with the status {status}")


device, major, minor = c_int(), c_int(), c_int()
context, loaded, function, x = c_void_p(), c_void_p(), c_void_p(), c_void_p()
call("cuInit", 0)
call("cuDeviceGet", byref(device), 0)
call("cuDevicePrimaryCtxRetain", byref(context), device)
call("cuCtxSetCurrent", context)
call("cuDeviceGetAttribute", byref(major), CAPABILITY_MAJOR, device)
call("cuDeviceGetAttribute", byref(minor), CAPABILITY_MINOR, device)

result = kiln.compile(module, f"sm_{major.value}{minor.value}")
[kernel] = result.kernels
call("cuModuleLoadData", byref(loaded), result.binary)
call("cuModuleGetFunction", byref(function), loaded, kernel.name.encode())

numbers = (c_float * 4)(1, 2, 3, 4)
size = c_size_t(ctypes.sizeof(numbers))
call("cuMemAlloc_v2", byref(x), size)
call("cuMemcpyHtoD_v2", x, numbers, size)

launch = kiln.Launch(kernel, grid=1, block=4, arguments=[x, 10], dynamic_shared_bytes=size.value)
shared = launch.dynamic_shared_bytes
# Without this, a block gets at most 48 KiB.
call("cuFuncSetAttribute", function, MAX_DYNAMIC_SHARED_BYTES, shared)
call("cuLaunchKernel", function, *launch.grid, *launch.block, shared, None, launch.pointers, None)

call("cuMemcpyDtoH_v2", numbers, x, size)
print(list(numbers))
