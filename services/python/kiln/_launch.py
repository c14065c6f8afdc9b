"""The arguments of a launch, laid out as a kernel's description says."""

import ctypes
import math
import numbers
import operator
import struct
from collections.abc import Sequence
from typing import Any

from kiln.v1 import kernel_pb2
from kiln.v1.kernel_pb2 import Kernel, KernelParameter

_AS_THEY_ARE = (bytes, bytearray, ctypes._SimpleCData, ctypes.Structure, ctypes.Union, ctypes.Array)
_WHOLE_NUMBERS = (kernel_pb2.PARAMETER_KIND_INTEGER, kernel_pb2.PARAMETER_KIND_POINTER)
_FLOAT_LAYOUTS = {2: "<e", 4: "<f", 8: "<d"}


class Launch:
    """What `cuLaunchKernel` and `hipModuleLaunchKernel` take, checked against the kernel.

    `grid` counts blocks, and `block` threads. An argument is a number, an array on the GPU or its
    address, or the very bytes of the parameter, as `bytes` or a value of `ctypes`.
    """

    def __init__(
        self,
        kernel: Kernel,
        grid: int | Sequence[int],
        block: int | Sequence[int],
        arguments: Sequence[Any],
        dynamic_shared_bytes: int | None = None,
    ) -> None:
        self.grid, self.block = _three_sizes("grid", grid), _three_sizes("block", block)
        _check_bounds(kernel, self.grid, self.block)
        if dynamic_shared_bytes is None and kernel.dynamic_shared:
            raise ValueError(f"{kernel.name} uses dynamic shared memory: give dynamic_shared_bytes")
        self.dynamic_shared_bytes = operator.index(dynamic_shared_bytes or 0)
        if not 0 <= self.dynamic_shared_bytes < 1 << 32:
            raise ValueError(f"dynamic_shared_bytes cannot be {dynamic_shared_bytes}")
        #: The whole parameter block.
        self.parameters = _pack(kernel, arguments)
        self._block = ctypes.create_string_buffer(self.parameters)
        #: The address of each argument, for `kernelParams`. They are valid while this lives.
        self.pointers = (ctypes.c_void_p * len(arguments))(
            *(ctypes.addressof(self._block) + each.offset_bytes for each in kernel.parameters)
        )


def _three_sizes(name: str, sizes: int | Sequence[int]) -> tuple[int, int, int]:
    given = [*map(operator.index, sizes if isinstance(sizes, Sequence) else [sizes])]
    if not 1 <= len(given) <= 3 or not all(0 < each < 1 << 32 for each in given):
        raise ValueError(f"a {name} has one to three positive sizes, not {sizes}")
    x, y, z = [*given, 1, 1][:3]
    return x, y, z


def _check_bounds(kernel: Kernel, grid: Sequence[int], block: Sequence[int]) -> None:
    bounds = kernel.launch_bounds
    if (required := tuple(bounds.required_block_size)) and required != block:
        raise ValueError(f"{kernel.name} takes blocks of {required}, not {block}")
    if math.prod(block) > (most := bounds.max_threads_per_block or 1024):
        raise ValueError(f"{kernel.name} takes blocks of at most {most} threads, not {block}")
    if (cluster := tuple(bounds.required_cluster_size)) and any(map(operator.mod, grid, cluster)):
        raise ValueError(f"{kernel.name} takes whole clusters of {cluster}, not a grid of {grid}")


def _pack(kernel: Kernel, arguments: Sequence[Any]) -> bytes:
    if not kernel.HasField("parameter_bytes"):
        raise ValueError(f"the description of {kernel.name} has no layout: compile a binary")
    if len(arguments) != len(kernel.parameters):
        count = len(kernel.parameters)
        raise TypeError(f"{kernel.name} takes {count} arguments, not {len(arguments)}")
    block = bytearray(kernel.parameter_bytes)
    for number, (parameter, argument) in enumerate(zip(kernel.parameters, arguments, strict=True)):
        place = f"argument {parameter.name or number + 1} of {kernel.name}"
        try:
            content = _encode(parameter, argument)
        except OverflowError:
            message = f"{place}: {argument} does not fit {parameter.size_bytes} bytes"
            raise ValueError(message) from None
        except (TypeError, ValueError) as error:
            raise type(error)(f"{place}: {error}") from None
        block[parameter.offset_bytes : parameter.offset_bytes + len(content)] = content
    return bytes(block)


def _encode(parameter: KernelParameter, argument: Any) -> bytes:
    size, kind = parameter.size_bytes, parameter.kind
    if isinstance(argument, _AS_THEY_ARE):
        is_float = isinstance(argument, ctypes.c_float | ctypes.c_double)
        if kind in _WHOLE_NUMBERS and (is_float or isinstance(argument, ctypes.Array)):
            raise TypeError(f"expected an integer or an address on the GPU, not {argument!r}")
        content = bytes(argument)
        # An empty parameter takes a byte on NVIDIA.
        if size not in (len(content), len(content) or 1):
            raise ValueError(f"expected {size} bytes, not {len(content)}")
        return content
    if kind == kernel_pb2.PARAMETER_KIND_POINTER:
        return _address(argument).to_bytes(size, "little")
    if kind == kernel_pb2.PARAMETER_KIND_INTEGER:
        integer = operator.index(argument)
        return integer.to_bytes(size, "little", signed=integer < 0)
    is_bfloat = kind == kernel_pb2.PARAMETER_KIND_BFLOAT
    if not is_bfloat and (kind != kernel_pb2.PARAMETER_KIND_FLOAT or size not in _FLOAT_LAYOUTS):
        raise TypeError(f"expected {size} bytes, or a value of ctypes, not {argument!r}")
    if not isinstance(argument, numbers.Real):
        raise TypeError(f"expected a number, not {argument!r}")
    if is_bfloat:
        return struct.pack("<f", _to_bfloat(float(argument)))[2:]
    return struct.pack(_FLOAT_LAYOUTS[size], float(argument))


def _address(argument: Any) -> int:
    if argument is None:
        return 0
    if hasattr(argument, "data_ptr"):
        if getattr(argument, "is_cpu", False) and not argument.is_pinned():
            raise TypeError("expected an array on the GPU, not a tensor on the CPU")
        return operator.index(argument.data_ptr())
    if hasattr(argument, "__cuda_array_interface__"):
        return operator.index(argument.__cuda_array_interface__["data"][0])
    if not isinstance(argument, numbers.Integral):
        raise TypeError(f"expected an address or an array on the GPU, not {type(argument)}")
    return int(argument)


def _to_bfloat(value: float) -> float:
    """Rounds to 8 bits, once."""
    if not math.isfinite(value):
        return value
    last_place = math.ldexp(1, max(math.frexp(value)[1], -125) - 8)
    return math.copysign(round(value / last_place) * last_place, value)
