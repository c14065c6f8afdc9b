"""Compiles a kernel for the AMD GPU that is named, such as gfx942, and runs it through HIP."""

import ctypes
import sys
from ctypes import byref, c_float, c_size_t, c_void_p

import kiln
from reverse import module

hip = ctypes.CDLL("libamdhip64.so")


def call(name: str, *arguments: object) -> None:
    if status := getattr(hip, name)(*arguments):
        raise RuntimeError(f"{name} failed with the status {status}")


result = kiln.compile(module, sys.argv[1])
[kernel] = result.kernels
loaded, function, x = c_void_p(), c_void_p(), c_void_p()
call("hipModuleLoadData", byref(loaded), result.binary)
call("hipModuleGetFunction", byref(function), loaded, kernel.name.encode())

numbers = (c_float * 4)(1, 2, 3, 4)
size = c_size_t(ctypes.sizeof(numbers))
call("hipMalloc", byref(x), size)
call("hipMemcpyHtoD", x, numbers, size)

launch = kiln.Launch(kernel, grid=1, block=4, arguments=[x, 10], dynamic_shared_bytes=size.value)
shape = [*launch.grid, *launch.block, launch.dynamic_shared_bytes]
call("hipModuleLaunchKernel", function, *shape, None, launch.pointers, None)

call("hipMemcpyDtoH", numbers, x, size)
print(list(numbers))
