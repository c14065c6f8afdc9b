"""The little of the CUDA driver API that it takes to run a cubin, through ctypes."""

import ctypes
import enum
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_void_p

_ERROR_INVALID_VALUE = 1
_ERROR_STUB_LIBRARY = 34
_ERROR_NO_DEVICE = 100
# Which of ILLEGAL_INSTRUCTION and LAUNCH_FAILED a trap gives depends on the chip.
_ERRORS_OF_A_TRAP = (715, 719)
_COMPUTE_CAPABILITY_MAJOR = 75
_COMPUTE_CAPABILITY_MINOR = 76
_LAUNCH_PARAM_END, _LAUNCH_PARAM_BUFFER_POINTER, _LAUNCH_PARAM_BUFFER_SIZE = range(3)


class Attribute(enum.IntEnum):
    """CUfunction_attribute."""

    MAX_THREADS_PER_BLOCK = 0
    SHARED_SIZE_BYTES = 1
    LOCAL_SIZE_BYTES = 3
    NUM_REGS = 4
    MAX_DYNAMIC_SHARED_SIZE_BYTES = 8


class DriverError(Exception):
    pass


class NoGpuError(DriverError):
    """The machine has no NVIDIA driver or no device, as opposed to a broken one."""


class TrapError(DriverError):
    """The kernel aborted. The process cannot use the GPU any more."""


class Device:
    """The first GPU. What it loads and allocates lasts until the process ends."""

    def __init__(self) -> None:
        try:
            self._cuda = ctypes.CDLL("libcuda.so.1")
        except OSError as error:
            raise NoGpuError(f"no NVIDIA driver: {error}") from None
        status = self._cuda.cuInit(0)
        if status in (_ERROR_NO_DEVICE, _ERROR_STUB_LIBRARY):
            raise NoGpuError("the NVIDIA driver finds no GPU")
        self._check("cuInit", status)
        self._device = c_int()
        self._call("cuDeviceGet", byref(self._device), 0)
        context = c_void_p()
        self._call("cuDevicePrimaryCtxRetain", byref(context), self._device)
        self._call("cuCtxSetCurrent", context)

    def architecture(self) -> str:
        major, minor = (
            self._get_int("cuDeviceGetAttribute", attribute, self._device)
            for attribute in [_COMPUTE_CAPABILITY_MAJOR, _COMPUTE_CAPABILITY_MINOR]
        )
        return f"sm_{major}{minor}"

    def summary(self) -> str:
        name = ctypes.create_string_buffer(256)
        self._call("cuDeviceGetName", name, len(name), self._device)
        major, minor = divmod(self._get_int("cuDriverGetVersion") // 10, 100)
        return f"{name.value.decode()}, {self.architecture()}, driver for CUDA {major}.{minor}"

    def load(self, cubin: bytes, kernel: str) -> c_void_p:
        module, function = c_void_p(), c_void_p()
        self._call("cuModuleLoadData", byref(module), cubin)
        self._call("cuModuleGetFunction", byref(function), module, kernel.encode())
        return function

    def attribute(self, function: c_void_p, attribute: Attribute) -> int:
        return self._get_int("cuFuncGetAttribute", int(attribute), function)

    def parameters(self, function: c_void_p) -> list[tuple[int, int]]:
        """The offset and size of each."""
        found: list[tuple[int, int]] = []
        while True:
            offset, size = c_size_t(), c_size_t()
            index = c_size_t(len(found))
            status = self._cuda.cuFuncGetParamInfo(function, index, byref(offset), byref(size))
            if status == _ERROR_INVALID_VALUE:
                return found
            self._check("cuFuncGetParamInfo", status)
            found.append((offset.value, size.value))

    def upload(self, content: bytes) -> int:
        """Returns the address of a new copy on the device."""
        address = c_uint64()
        self._call("cuMemAlloc_v2", byref(address), c_size_t(len(content)))
        self._call("cuMemcpyHtoD_v2", address, content, c_size_t(len(content)))
        return address.value

    def download(self, address: int, size: int) -> bytes:
        content = ctypes.create_string_buffer(size)
        self._call("cuMemcpyDtoH_v2", content, c_uint64(address), c_size_t(size))
        return content.raw

    def launch(
        self,
        function: c_void_p,
        grid: Sequence[int],
        block: Sequence[int],
        dynamic_shared_bytes: int,
        parameter_block: bytes,
    ) -> None:
        """Runs the kernel to its end. The driver takes the block as it is, and lays out nothing."""
        if dynamic_shared_bytes:
            limit = int(Attribute.MAX_DYNAMIC_SHARED_SIZE_BYTES)
            self._call("cuFuncSetAttribute", function, limit, dynamic_shared_bytes)
        content = ctypes.create_string_buffer(parameter_block)
        size = c_size_t(len(parameter_block))
        extra = (c_void_p * 5)(
            _LAUNCH_PARAM_BUFFER_POINTER,
            ctypes.addressof(content),
            _LAUNCH_PARAM_BUFFER_SIZE,
            ctypes.addressof(size),
            _LAUNCH_PARAM_END,
        )
        shape = [c_uint(number) for number in [*grid, *block, dynamic_shared_bytes]]
        self._call("cuLaunchKernel", function, *shape, None, None, extra)
        self._call("cuCtxSynchronize")

    def _get_int(self, name: str, *arguments: object) -> int:
        result = c_int()
        self._call(name, byref(result), *arguments)
        return result.value

    def _call(self, name: str, *arguments: object) -> None:
        self._check(name, getattr(self._cuda, name)(*arguments))

    def _check(self, name: str, status: int) -> None:
        if status != 0:
            text = c_char_p()
            self._cuda.cuGetErrorName(status, byref(text))
            error = TrapError if status in _ERRORS_OF_A_TRAP else DriverError
            raise error(f"{name}: {(text.value or b'unknown error').decode()} ({status})")
