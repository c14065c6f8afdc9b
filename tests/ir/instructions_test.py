"""Matrices, sums of waves, 8-bit floats and copies take the chip's own instructions."""

import itertools
import unittest

from kiln.v1 import compiler_pb2, kernel_pb2

from tests.gpu.chip import Chip
from tests.ir import compiling, matrix_cases, parameter_cases
from tests.ir.builder import Module, Value
from tests.ir.datatypes import F32, GENERIC, GLOBAL, I8, I32, SHARED, Array, Matrix, Vector
from tests.support import junit, tools


def product(kind, depth=32):
    module = Module()
    tile = module.variable("tile", SHARED, Array(Vector(I32, 4), 512))
    k = module.kernel("k", GLOBAL)
    k.do("copy_start", tile, k.parameters[0], type=Vector(I32, 4))
    sums = Matrix("accumulator", I32 if kind in matrix_cases.INTEGERS else F32, 16, 16)
    types = matrix_cases.factor("a", kind, 16, depth), matrix_cases.factor("b", kind, depth, 16)
    aligned = {"access": {"alignment_bytes": 16}}
    a, b = (k.op("matrix_load", tile, k.i32(64), type=each, **aligned) for each in types)
    result = k.op("matrix_multiply", a, b, k.constant(sums))
    k.do("matrix_store", k.parameters[0], result, k.i32(16))
    k.ret()
    return module


def applying(op, operand, **fields):
    module = Module()
    k = module.kernel("k", GLOBAL)
    place = k.element(operand, k.parameters[0], k.thread_id())
    k.store(place, k.op(op, k.load(operand, place), **fields))
    k.ret()
    return module


def machine_code(module, arch, **options):
    code = compiling.build(module, arch, **options).code
    return tools.nvdisasm(code) if arch.startswith("sm_") else tools.objdump(code, "-d")


def error(module, arch):
    result = compiling.attempt(module, arch)
    assert result.outcome != compiler_pb2.OUTCOME_SUCCEEDED
    return result.diagnostics[0].message


class MatrixTest(unittest.TestCase):
    def test_the_widest_instruction_is_taken(self):
        for arch, kind, instruction, count in [
            ("sm_75", "f16", "HMMA.1688", 8),
            ("sm_80", "bf16", "HMMA.16816.F32.BF16", 4),
            ("sm_90", "signed", "IMMA.16832", 2),
            ("sm_120", "e4m3", "QMMA.16832", 2),
            ("sm_80", "f16", "LDSM", 4),
            ("sm_80", "f16", "LDGSTS", 1),
            ("gfx90a", "f16", "v_mfma_f32_16x16x16f16", 2),
            ("gfx942", "e5m2_fnuz", "v_mfma_f32_16x16x32_bf8_bf8", 1),
            ("gfx950", "f16", "v_mfma_f32_16x16x32_f16", 1),
            ("gfx1100", "unsigned", "v_wmma_i32_16x16x16_iu8", 2),
            ("gfx1201", "e4m3", "v_wmma_f32_16x16x16_fp8_fp8", 2),
        ]:
            with self.subTest(arch=arch, instruction=instruction):
                self.assertEqual(machine_code(product(kind), arch).count(instruction), count)

    def test_what_a_chip_lacks_is_refused_with_what_it_has(self):
        kinds = ["f16", "bf16", *matrix_cases.INTEGERS, *matrix_cases.OCP, *matrix_cases.FNUZ]
        chips = ["sm_75", "sm_86", "sm_90", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1201"]
        for arch, kind in itertools.product(chips, kinds):
            if not any(kind in group for group in matrix_cases.groups(Chip.named(arch))):
                with self.subTest(arch=arch, kind=kind):
                    self.assertRegex(error(product(kind), arch), "not available on.*multiplies")
        self.assertRegex(
            error(product("e4m3"), "gfx942"),
            "e4m3 and e4m3 is not available on gfx942 .* it is on gfx950.*gfx942 multiplies "
            "matrices of f16, bf16, s8, e4m3_fnuz, e5m2_fnuz, in any shape that is made of 16",
        )
        for arch in ["gfx1250", "gfx9-generic"]:
            self.assertIn("multiplies no matrices", error(product("f16"), arch))

    def test_launch_bounds_have_to_allow_full_waves(self):
        for bounds in [{"max_threads_per_block": 32}, {"required_block_size": [32, 3, 1]}]:
            module = product("f16")
            module.message.functions[0].launch_bounds.CopyFrom(kernel_pb2.LaunchBounds(**bounds))
            compiling.build(module, "gfx1100")
            self.assertIn("full waves, of 64 lanes on gfx942", error(module, "gfx942"))


class WaveTest(unittest.TestCase):
    def test_nvidia_reduces_in_one_instruction_where_it_can(self):
        for arch, type, combine in [
            ("sm_80", I32, "add"),
            ("sm_90", I8, "max_u"),
            ("sm_100a", F32, "max"),
        ]:
            code = machine_code(applying("wave_reduce", type, combine=combine), arch)
            self.assertEqual((code.count("REDUX"), code.count("SHFL")), (1, 0), arch)

    def test_amd_needs_no_permute_through_shared_memory(self):
        for op, (arch, size) in itertools.product(
            ["wave_reduce", "wave_scan"], [("gfx942", 64), ("gfx1030", 64), ("gfx1100", 32)]
        ):
            code = machine_code(applying(op, F32, combine="add"), arch, amdgpu={"wave_size": size})
            self.assertIn("v_add_f32_dpp", code)
            self.assertNotIn("ds_", code)


class ByteFloatTest(unittest.TestCase):
    def test_a_pair_takes_one_instruction_where_the_chip_has_the_format(self):
        for arch, encoding, instruction, count in [
            ("sm_89", "e4m3", "F2FP.SATFINITE.E4M3", 2),
            ("gfx942", "e5m2_fnuz", "v_cvt_pk_bf8_f32", 2),
            ("gfx942", "e5m2", "v_cvt_pk_bf8_f32", 0),
            ("gfx950", "e4m3", "v_cvt_pk_fp8_f32", 2),
            ("gfx1201", "e4m3_fnuz", "v_cvt_pk_fp8_f32", 0),
        ]:
            module = applying("convert", Vector(F32, 4), type=Vector(I8, 4), encoding=encoding)
            self.assertEqual(machine_code(module, arch).count(instruction), count, arch)


def prefetching(by_address):
    module = Module()
    tensor_map = Array(I32, 32)
    k = module.kernel("k", I32, tensor_map)
    address = Value(k.parameters[1].name, GENERIC)
    if by_address:
        k.message.parameters[1].by_address = True
        k.message.parameters[1].alignment_bytes = 64
    else:
        copy = k.op("allocate", type=tensor_map)
        k.store(copy, k.parameters[1])
        address = k.op("convert", copy, type=GENERIC)
    k.do("builtin", address, builtin="llvm.nvvm.prefetch.tensormap")
    k.ret()
    return module


class ParameterTest(unittest.TestCase):
    def test_what_is_only_read_takes_no_stack(self):
        for arch in ["sm_75", "sm_90", "gfx942", "gfx1201"]:
            kernels = compiling.build(parameter_cases.program().module, arch).result.kernels
            stack = {each.name: each.stack_bytes for each in kernels}
            self.assertEqual((stack["by_address"], stack["copied_and_read"]), (0, 0), arch)
            self.assertGreater(stack["copied_and_written"], 0)

    def test_a_tensor_map_stays_in_parameter_memory(self):
        for level in compiling.LEVELS:
            compiled = compiling.build(prefetching(by_address=True), "sm_90a", level)
            self.assertRegex(compiled.assembly, r"\.param \.align 64 \.b8 k_param_1\[128\]")
            self.assertNotIn(".local", compiled.assembly)

    def test_a_tensor_map_on_the_stack_is_refused(self):
        self.assertRegex(error(prefetching(by_address=False), "sm_90a"), "on the stack.*by_address")

    def test_a_tensor_map_that_is_not_aligned_is_refused(self):
        module = prefetching(by_address=True)
        module.message.functions[0].parameters[1].alignment_bytes = 32
        self.assertIn("aligned to 64", error(module, "sm_90a"))

    def test_clusters_are_described_where_the_chip_has_them(self):
        module = applying("neg", I32)
        module.message.functions[0].launch_bounds.required_cluster_size[:] = [2, 1, 4]
        for arch, size in {
            "sm_80": [],
            "sm_90": [2, 1, 4],
            "gfx942": [],
            "gfx1250": [2, 1, 4],
        }.items():
            [kernel] = compiling.build(module, arch).result.kernels
            self.assertEqual(kernel.launch_bounds.required_cluster_size, size, arch)
        elf = tools.cuobjdump(compiling.build(module, "sm_90").code, "-elf")
        self.assertRegex(elf, r"CTA_PER_CLUSTER\s+Format:\s+\S+\s+Value:\s+0x2 0x1 0x4")


if __name__ == "__main__":
    junit.main()
