"""kiln.Launch, and the examples that launch with it."""

import contextlib
import ctypes
import io
import math
import runpy
import struct
import sys
import types
from unittest import mock

import kiln
from google.protobuf import json_format
from kiln import ir

from tests.e2e.harness import KilnTest, warm_server
from tests.gpu.case import Buffer, Case, Value
from tests.interpreter import runner
from tests.support import junit
from tests.support.install import REPOSITORY

PAIR = ir.struct("pair", first=ir.i16, second=ir.f64)
TYPES = [ir.boolean, ir.i8, ir.u64, ir.i128, ir.f16, ir.bf16, ir.f32, ir.f64]
TYPES += [ir.pointer(ir.f32), ir.pointer(ir.f32, "generic"), PAIR]


class Pair(ctypes.Structure):
    _fields_ = (("first", ctypes.c_int16), ("second", ctypes.c_double))


def on_cpu(pinned):
    return types.SimpleNamespace(data_ptr=lambda: 64, is_cpu=True, is_pinned=lambda: pinned)


def describe(types, arch="sm_90", prepare=lambda k: None):
    module = ir.Module()
    with module.kernel("k", **{f"p{i}": type for i, type in enumerate(types)}) as k:
        prepare(k)
    return kiln.Client(warm_server().address).compile(module, arch).kernels[0]


class LaunchTest(KilnTest):
    def test_each_argument_is_packed_as_its_parameter_asks(self):
        tensor = types.SimpleNamespace(data_ptr=lambda: 0xABCD)
        array = types.SimpleNamespace(__cuda_array_interface__={"data": (0x1234, False)})
        arguments = [True, -2, 2**64 - 1, -1, 1.5, 3, 2, 0.1, tensor, array, Pair(5, 0.25)]
        wanted = [b"\1", b"\xfe", b"\xff" * 8, b"\xff" * 16, b"\0\x3e", b"\x40\x40"]
        wanted += [struct.pack("<f", 2), struct.pack("<d", 0.1), struct.pack("<Q", 0xABCD)]
        wanted += [struct.pack("<Q", 0x1234), struct.pack("<h6xd", 5, 0.25)]
        for arch in ["sm_90", "gfx942"]:
            kernel = describe(TYPES, arch)
            launch = kiln.Launch(kernel, (2, 3), 64, arguments)
            self.assertEqual((launch.grid, launch.block), ((2, 3, 1), (64, 1, 1)))
            for parameter, pointer, content in zip(
                kernel.parameters, launch.pointers, wanted, strict=True
            ):
                self.assertEqual(ctypes.string_at(pointer, len(content)), content)
                self.assertTrue(launch.parameters.startswith(content, parameter.offset_bytes))

    def test_a_bfloat_is_rounded_once(self):
        kernel = describe([ir.bf16])
        for value, bits in [
            (1 + 2**-8, 0x3F80),
            (1 + 2**-8 + 2**-40, 0x3F81),
            (1 + 3 * 2**-8, 0x3F82),
            (-(2.0**-134), 0x8000),
            (3 * 2.0**-134, 2),
            (-math.inf, 0xFF80),
        ]:
            packed = kiln.Launch(kernel, 1, 1, [value]).parameters
            self.assertEqual(packed[:2], struct.pack("<H", bits), value)

    def test_a_wrong_argument_is_refused_by_name(self):
        for type, right, wrong, words in [
            (ir.i32, 1, 1.0, "float"),
            (ir.i8, 255, 256, "256 does not fit 1"),
            (ir.i8, -128, -129, "does not fit"),
            (ir.f16, 65504, 70000, "does not fit"),
            (ir.f32, 1, "1", "expected a number"),
            (ir.pointer(ir.f32), None, [1.0, 2.0], "an array on the GPU"),
            (ir.i64, ctypes.c_int64(), ctypes.c_int32(), "expected 8 bytes, not 4"),
            (ir.pointer(ir.f32), bytes(8), (ctypes.c_float * 2)(), "an address on the GPU"),
            (ir.pointer(ir.f32), on_cpu(pinned=True), on_cpu(pinned=False), "on the CPU"),
            (ir.u32, ctypes.c_int32(), ctypes.c_float(), "expected an integer"),
            (PAIR, bytes(16), 5, "expected 16 bytes"),
        ]:
            with self.subTest(words):
                kernel = describe([type])
                kiln.Launch(kernel, 1, 1, [right])
                with self.assertRaisesRegex((TypeError, ValueError), f"p0 of k: .*{words}"):
                    kiln.Launch(kernel, 1, 1, [wrong])

    def test_a_number_is_refused_where_the_type_is_not_known(self):
        client = kiln.Client(warm_server().address)
        [kernel] = client.compile(REPOSITORY / "examples/scale.ptx", "sm_90").kernels
        kiln.Launch(kernel, 1, 1, [ctypes.c_void_p(), ctypes.c_float(2), ctypes.c_int(2)])
        with self.assertRaisesRegex(TypeError, "a value of ctypes"):
            kiln.Launch(kernel, 1, 1, [ctypes.c_void_p(), 2, ctypes.c_int(2)])

    def test_a_launch_that_the_kernel_was_not_compiled_for_is_refused(self):
        def prepare(k):
            k.launch_bounds(block=[8, 4], cluster=[2])
            k.shared(ir.i32).store(1, volatile=True)

        kernel = describe([], prepare=prepare)
        right = {"grid": 4, "block": (8, 4), "arguments": [], "dynamic_shared_bytes": 4}
        self.assertEqual(kiln.Launch(kernel, **right).dynamic_shared_bytes, 4)
        for wrong, words in [
            ({"block": 32}, r"blocks of \(8, 4, 1\)"),
            ({"grid": 3}, "whole clusters"),
            ({"grid": 0}, "positive"),
            ({"arguments": [1]}, "takes 0 arguments"),
            ({"dynamic_shared_bytes": None}, "give dynamic_shared_bytes"),
        ]:
            with self.assertRaisesRegex((TypeError, ValueError), words):
                kiln.Launch(kernel, **right | wrong)
        with self.assertRaisesRegex(ValueError, "at most 128 threads"):
            kiln.Launch(describe([], "gfx942", lambda k: k.launch_bounds(128)), 1, 129, [])


class Runtime:
    """The calls that the examples make, with the interpreters as the GPU."""

    def __init__(self):
        self._client = kiln.Client(warm_server().address)
        self.cuModuleLoadData = self.hipModuleLoadData = self._load
        self.cuMemAlloc_v2 = self.hipMalloc = lambda address, _: self._set(address, 0x7000)
        self.cuMemcpyHtoD_v2 = self.hipMemcpyHtoD = self._upload
        self.cuMemcpyDtoH_v2 = self.hipMemcpyDtoH = self._download
        self.cuLaunchKernel = self.hipModuleLaunchKernel = self._launch
        self.cuDeviceGetAttribute = lambda out, which, _: self._set(out, {75: 9, 76: 0}[which])
        self.cuModuleGetFunction = self.hipModuleGetFunction = lambda *_: 0
        self.cuInit = self.cuDeviceGet = self.cuDevicePrimaryCtxRetain = lambda *_: 0
        self.cuCtxSetCurrent = self.cuFuncSetAttribute = lambda *_: 0

    def compile(self, module, arch):
        self._result = self._client.compile(module, arch, emit=["binary", "asm"])
        return self._result

    def _set(self, reference, value):
        reference._obj.value = value

    def _load(self, _, binary):
        is_nvidia = self._result.architecture.startswith("sm_")
        self._code = self._result.assembly.encode() if is_nvidia else binary

    def _upload(self, _, source, size):
        self._memory = ctypes.string_at(source, size.value)

    def _download(self, destination, _, size):
        ctypes.memmove(destination, self._memory, size.value)

    def _launch(self, _, *rest):
        *shape, shared, _, pointers, _ = rest
        assert ctypes.c_uint64.from_address(pointers[0]).value == 0x7000
        arguments = [Buffer("B", self._memory), Value("4B", ctypes.string_at(pointers[1], 4))]
        case = Case("", "", "", arguments, shape[3:], shape[:3], shared)
        kernel = json_format.MessageToDict(self._result.kernels[0])
        [self._memory] = runner.run(self._code, kernel, case).buffers


class ExamplesTest(KilnTest):
    def test_both_programs_print_the_reversed_numbers(self):
        folder = REPOSITORY / "examples/runtimes"
        for program in ["with_cuda.py", "with_hip.py"]:
            runtime, printed = Runtime(), io.StringIO()
            with (
                mock.patch("ctypes.CDLL", return_value=runtime),
                mock.patch("kiln.compile", runtime.compile),
                mock.patch.multiple(sys, argv=[program, "gfx942"], path=[str(folder), *sys.path]),
                contextlib.redirect_stdout(printed),
            ):
                runpy.run_path(str(folder / program))
            self.assertEqual(printed.getvalue(), "[40.0, 30.0, 20.0, 10.0]\n", program)


if __name__ == "__main__":
    junit.main()
