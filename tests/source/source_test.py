"""CUDA, HIP and OpenCL C, through clang on the caller's machine."""

import os

from kiln.v1 import compiler_pb2

from tests.e2e.harness import (
    COMMAND_LINE_AT_FAULT,
    INPUT_AT_FAULT,
    SERVICE_AT_FAULT,
    KilnTest,
    responses,
    warm_server,
)
from tests.support import binaries, junit, process, tools
from tests.support.install import REPOSITORY

BOTH = ["sm_90", "gfx942"]

USUAL = """
#include <algorithm>
#include <cmath>
#include <math.h>
#include <stdio.h>
__constant__ float k[4];
extern "C" __global__ void __launch_bounds__(256, 2) f(float* p, double* d, int* n, float4* v) {
  __shared__ float s[256];
  const dim3 block = blockDim;
  const int i = blockIdx.x * block.x + threadIdx.x + gridDim.y;
  s[threadIdx.x] = expf(p[i]) + exp(p[1]) + pow(p[i], p[3]) + sqrt(d[i]) + fmaxf(p[0], k[1]);
  __syncthreads();
  const float x = s[255 - threadIdx.x] + min(i, 3) + max(p[4], 1.0f) + abs(p[9]) + std::exp(p[5]);
  d[0] = __shfl_xor_sync(~0u, d[1], 1) + __shfl_sync(~0u, x, 0) + __shfl_up_sync(~0u, i, 1);
  atomicAdd(p, x), atomicMax(n, 3), atomicExch(p + 1, 2), atomicCAS(n, 1, 2);
  n[1] = __popcll(__ballot_sync(~0u, x > 0)) + __any_sync(~0u, i) + std::min(i, 4);
  __syncwarp(), __threadfence();
  v[i] = make_float4(x, x, x, __ldg(p));
}
"""


class SourceTest(KilnTest):
    def run_on(
        self, name: str, source: str, arch: str, *flags: process.Argument
    ) -> process.Finished:
        self.write(name, source)
        common = ["--clang", tools.llvm("clang"), "--server", warm_server().address]
        sdk = [] if "--cuda-path" in flags else ["--no-sdk"]
        return self.kiln("compile", name, "--arch", arch, *common, *sdk, *flags)

    def assembly(self, name: str, source: str, arch: str, *flags: process.Argument) -> str:
        finished = self.run_on(name, source, arch, "--emit", "asm", "-o", "-", *flags).check()
        self.assertEqual(finished.stderr, "")
        return finished.stdout


class CudaTest(SourceTest):
    def test_the_examples_compile_for_both_vendors(self) -> None:
        for name, kernel in [
            ("reduction.cu", "reduction"),
            ("gelu.hip", "gelu"),
            ("normalize.cl", "normalize_all"),
        ]:
            source = (REPOSITORY / "examples" / name).read_text()
            self.assertEqual(self.run_on(name, source, "sm_90,gfx942,gfx1100").check().stderr, "")
            outputs = list(self.folder.glob(name.partition(".")[0] + ".*.*"))
            self.assertEqual(
                [binaries.kernel_names(each.read_bytes()) for each in outputs], [[kernel]] * 3
            )

    def test_the_usual_names_need_no_sdk(self) -> None:
        for arch, instructions in [
            (
                "sm_90",
                ["%tid.x", "bar.sync", "shfl.sync.bfly", "atom.global.add.f32", ".maxntid 256"],
            ),
            (
                "gfx942",
                ["s_barrier", "ds_bpermute_b32", "global_atomic_", "flat_workgroup_size: 256"],
            ),
        ]:
            assembly = self.assembly("k.cu", USUAL, arch)
            for instruction in instructions:
                self.assertIn(instruction, assembly)

    def test_the_wave_size_follows_the_request(self) -> None:
        source = "__global__ void k(int* p) { *p = 1000 + warpSize; }"
        for flags, size in [([], 32), (["--wave-size", 64], 64)]:
            assembly = self.assembly("k.hip", source, "gfx1100", *flags)
            self.assertIn(hex(1000 + size), assembly)
            self.assertRegex(assembly, rf"wavefront_size: {size}")

    def test_headers_macros_the_standard_and_dependencies(self) -> None:
        self.write("my headers/value.h", "consteval int Value() { return BASE + 1; }")
        source = '#include "value.h"\n__global__ void k(int* p) { *p = Value(); }'
        flags = ["-I", "my headers", "-DBASE=1233", "-std=c++20"]
        self.assertIn("1234", self.assembly("k.cu", source, "sm_90", *flags))
        self.run_on("k.cu", source, "sm_90", *flags[:-1]).check(INPUT_AT_FAULT)
        self.run_on("k.cu", source, "sm_90,gfx942", *flags, "-MD", "-o", "out/").check()
        for output in ["out/k.sm_90.cubin", "out/k.gfx942.hsaco"]:
            rule = (self.folder / output).with_suffix(".d").read_text()
            self.assertRegex(rule, rf"(?s)\A{output}: k.cu .*my\\ headers/value.h")
        self.run_on("k.cu", source, "sm_90", *flags, "-MD", "-MF", "rule").check()
        self.assertRegex((self.folder / "rule").read_text(), r"\Ak.sm_90.cubin: k.cu")

    def test_a_changed_header_misses_the_cache(self) -> None:
        outcomes = []
        for value in [1, 1, 2]:
            self.write("value.h", f"constexpr int kValue = {value};")
            source = '#include "value.h"\n__global__ void k(int* p) { *p = kValue; }'
            finished = self.run_on(
                "k.cu", source, "gfx942", "--server", "", "--cache-dir", "cache", "--json"
            )
            outcomes.append(responses(finished.check())[0].results[0].cache_outcome)
        miss, hit = compiler_pb2.CACHE_OUTCOME_MISS, compiler_pb2.CACHE_OUTCOME_HIT
        self.assertEqual(outcomes, [miss, hit, miss])

    def test_diagnostics_point_into_the_source(self) -> None:
        for arch in BOTH:
            for body, code in [
                ("*p = nothing;", "source-error"),
                ('asm volatile("frobnicate;");', "assembler-error"),
            ]:
                finished = self.run_on("k.cu", f"__global__ void k(int* p) {{\n  {body}\n}}", arch)
                self.assertRegex(
                    finished.check(INPUT_AT_FAULT).stderr,
                    rf"\A(\./)?k.cu:2:\d+: error: .*\[{code}\]",
                )
        self.assertEqual(self.listing(), ["k.cu"])

    def test_what_is_not_the_sources_fault(self) -> None:
        source = "__global__ void k() {}"
        for arch in ["sm_91", "gfx943", "cuda"]:
            self.assertIn(
                "unknown-architecture",
                self.run_on("k.cu", source, arch).check(COMMAND_LINE_AT_FAULT).stderr,
            )
        self.run_on("k.cu", source, "sm_90", "--cuda-path", self.folder).check(
            COMMAND_LINE_AT_FAULT
        )
        self.assertIn(
            "cannot run",
            self.run_on("k.cu", source, "sm_90", "--clang", "./none")
            .check(SERVICE_AT_FAULT)
            .stderr,
        )
        self.assertIn(
            "unreadable-input",
            self.kiln("compile", "gone.cu", "--arch", "sm_90").check(INPUT_AT_FAULT).stderr,
        )

    def test_an_installed_toolkit_is_found_and_has_cub(self) -> None:
        self.write(
            "k.cu",
            """
#include <cub/block/block_reduce.cuh>
extern "C" __global__ void k(float* p) { *p = cub::BlockReduce<float, 128>().Sum(p[threadIdx.x]); }
void Launch(float* p) { k<<<1, 128>>>(p); }""",
        )
        command = ["compile", "k.cu", "--arch", "sm_90", "--clang", tools.llvm("clang")]
        env = {"CUDA_PATH": os.environ["KILN_CUDA_HEADERS"]}
        self.install.kiln(*command, "--no-sdk", cwd=self.folder, env=env).check(INPUT_AT_FAULT)
        self.install.kiln(*command, cwd=self.folder, env=env).check()
        self.assertEqual(binaries.kernel_names((self.folder / "k.sm_90.cubin").read_bytes()), ["k"])


BUILTINS = {
    "__builtin_amdgcn_s_memtime()": "s_memtime",
    "__builtin_amdgcn_read_exec()": "exec",
    "__builtin_amdgcn_s_getpc()": "s_getpc_b64",
    "__builtin_amdgcn_uicmpl(p[1], p[2], 32)": "v_cmp_eq_u64",
    "__builtin_amdgcn_qsad_pk_u16_u8(p[1], 3, p[2])": "v_qsad_pk_u16_u8",
}


class WidthTest(SourceTest):
    def test_64_bit_builtins_keep_their_width(self) -> None:
        windows = ["--host-triple", "x86_64-pc-windows-msvc"]
        for name, head, flags in [
            ("k.cl", "kernel void k(global ulong* p)", []),
            (
                "k.hip",
                "static_assert(sizeof(long) == 8); __global__ void k(unsigned long long* p)",
                [],
            ),
            (
                "k.hip",
                "static_assert(sizeof(long) == 4); __global__ void k(unsigned long long* p)",
                windows,
            ),
        ]:
            for call, instruction in BUILTINS.items():
                with self.subTest(call, name=name, flags=flags):
                    source = f"{head} {{ char wide[sizeof({call}) == 8 ? 1 : -1]; *p = {call}; }}"
                    assembly = self.assembly(name, source, "gfx942", *flags)
                    self.assertIn(instruction, assembly)
                    self.assertIn("global_store_dwordx2", assembly)


class OpenClTest(SourceTest):
    def test_built_in_functions(self) -> None:
        source = """kernel void k(global float4* v, global int* n, local float* s) {
          s[get_local_id(0)] = sin(v[get_global_id(0)].x) + clamp(dot(v[0], v[1]), 0.f, 1.f);
          barrier(CLK_LOCAL_MEM_FENCE);
          vstore4(pow(vload4(0, s), 1.5f), get_group_id(0), (global float*)v);
          atomic_add(n, convert_int_sat(s[1]) + popcount(n[1]) + get_num_groups(0));
        }"""
        for arch, barrier in zip(BOTH, ["bar.sync", "s_barrier"], strict=True):
            self.assertIn(barrier, self.assembly("k.cl", source, arch))

    def test_a_null_local_or_private_pointer_on_amd_is_all_ones(self) -> None:
        for space in ["local", "private"]:
            source = f"kernel void k(global uint* p) {{ *({space} int* global*)p = 0; }}"
            self.assertRegex(self.assembly("k.cl", source, "gfx942"), r"v_mov_b32_e32 v\d+, -1\n")

    def test_the_first_local_variable_is_not_null(self) -> None:
        source = """kernel void k(global int* p) {
          local int first;
          local int* volatile q = p[1] ? &first : 0;
          *p = q == 0 ? 1111 : 2222;
        }"""
        self.assertRegex(self.assembly("k.cl", source, "gfx942"), r"v_cmp_\w+_u32\w* vcc, -1, v\d+")
        ptx = self.assembly("k.cl", source, "sm_90")
        # The generic null, cast to shared memory, and not that space's address 0.
        self.assertRegex(ptx, r"(?s)cvta\.to\.shared\.u64\s+(%rd\d+),.*setp\.eq\.b64[^;]*\1;")


if __name__ == "__main__":
    junit.main()
