"""CUDA, HIP and OpenCL C, through clang on the caller's machine."""

import os
import re
import signal
import subprocess

from kiln.v1 import compiler_pb2

from tests.e2e.harness import (
    COMMAND_LINE_AT_FAULT,
    INPUT_AT_FAULT,
    SERVICE_AT_FAULT,
    responses,
    warm_server,
)
from tests.source.harness import SourceTest
from tests.support import binaries, junit, process, tools
from tests.support.install import REPOSITORY, environment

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
  n[1] = __popcll(__ballot_sync(-1, x > 0)) + __any_sync(~0u, i) + std::min(i, 4);
  __syncwarp(), __threadfence();
  v[i] = make_float4(x, x, x, __ldg(p));
}
"""

FAST = """
__global__ void k(float* p, const float4* v, const char3* c, int* n, unsigned* u, double* d) {
  const float x = p[0], y = p[1];
  const float4 w = __ldg(v);
  p[2] = __expf(x) + __logf(x) + __log2f(x) + __sinf(x) + __cosf(x) + __tanf(x) + __powf(x, y);
  p[3] = __fdividef(x, y) + rsqrtf(x) + __saturatef(x) + __fmaf_rn(x, y, x) + __frcp_rn(x);
  p[4] = w.x + w.y + w.z + w.w + __ldg(c).y + __ldg(d) + erfinvf(x) + normcdf(y) + pow(x, 2);
  p[10] = M_PI * x + M_PI_4 + M_LN10 + INFINITY * y;
  u[5] = __byte_perm(u[6], u[7], u[8]) + __float2uint_rn(x) + clock();
  assert(x != y);
  sincos(x, p + 5, p + 6), __sincosf(x, p + 7, p + 8);
  n[0] = __float2int_rn(x) + __mul24(n[1], n[2]) + __umulhi(u[0], u[1]);
  n[5] = __brev(u[2]) + __clzll(n[3]);
  n[4] = isnan(x) + isinf(d[1]) + isfinite(y) + signbit(y) + __syncthreads_count(x > 0);
  u[3] = atomicInc(u, 7) + atomicDec(u, 7) + __activemask() + min(u[4], 3) + clock64();
  memcpy(n + 8, p + 9, 4);
  static_assert(sizeof(pow(x, y)) == 4 && sizeof(pow(x, 0.5)) == 8 && sizeof(exp(2)) == 8, "");
}
"""

# A whole program, as a tutorial has it.
PROGRAM = """
#include <assert.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <device_launch_parameters.h>
#include <iostream>
#include <vector>
using namespace std;
#ifdef __CUDACC__
#define BOTH __host__ __device__
#endif
__constant__ float table[4];
BOTH inline uint32_t Twice(uint x) { return max(2 * x, 1); }
template <class T>
__global__ void k(T* p, int n) {
  extern __shared__ float s[];
  assert(n > 0);
  s[threadIdx.x] = min(p[0], p[1]) + abs(p[2]) + Twice(n);
  if (threadIdx.x == 0) printf("%f\\n", s[1]);
}
int main() {
  vector<float> v(max(4, 8));
  float* p;
  if (cudaError_t e = cudaMalloc((void**)&p, 32); e != cudaSuccess) cerr << cudaGetErrorString(e);
  cudaMemcpy(p, v.data(), 32, cudaMemcpyHostToDevice);
  k<<<dim3(1, 2), 8, 32>>>(p, 8);
  cudaEvent_t done;
  cudaSetDevice(0), cudaEventCreate(&done), cudaEventRecord(done);
  cudaMemcpyToSymbol(table, v.data(), sizeof table);
  cudaDeviceSynchronize();
}
"""

HIP = """
#include <hip/hip_runtime.h>
template <class T>
__global__ void k(T* p) {
  p[hipThreadIdx_x] = __shfl_down(p[0], 1) + __ballot(p[1] > 0) + warpSize;
}
void Launch(float* p, hipStream_t s) { hipLaunchKernelGGL(k<float>, dim3(1), dim3(64), 0, s, p); }
"""

# clang reads it for many minutes.
ENDLESS = "#if __INCLUDE_LEVEL__ < 40\n#include __FILE__\n#include __FILE__\n#endif\n"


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

    def test_the_fast_intrinsics_need_no_sdk(self) -> None:
        for arch, instructions in [
            (
                "sm_90",
                ["ex2.approx", "div.approx", "sin.approx", "ld.global.nc.v4", "atom.global.inc"],
            ),
            ("gfx942", ["v_exp_f32", "v_sin_f32", "v_rsq_f32", "global_atomic_inc"]),
        ]:
            for head, flags in [
                ("", ["-std=c++11"]),
                ("#include <math.h>\n#include <string.h>\nusing namespace std;", ["-std=c++20"]),
            ]:
                assembly = self.assembly("k.cu", head + FAST, arch, *flags)
                for instruction in instructions:
                    self.assertIn(instruction, assembly)

    def test_host_code_is_read_for_the_kernels_that_it_launches(self) -> None:
        for name, source, kernel in [
            ("k.cu", PROGRAM, "_Z1kIfEvPT_i"),
            ("k.hip", HIP, "_Z1kIfEvPT_"),
        ]:
            for arch in BOTH:
                finished = self.run_on(name, source, arch, "-o", "-").check()
                self.assertEqual(finished.stderr, "")
                self.assertEqual(binaries.kernel_names(finished.output), [kernel])

    def test_the_heap(self) -> None:
        source = "__global__ void k(void** p) { free(*p), *p = malloc(16); }"
        self.assertRegex(self.assembly("k.cu", source, "sm_90"), r"(?s)call.*free.*call.*malloc")
        for sdk in [[], ["--rocm-path", str(tools.hip_headers())]]:
            self.assertIn("hidden_heap_v1", self.assembly("k.hip", source, "gfx942", *sdk))

    def test_printf_in_hip_follows_the_request(self) -> None:
        source = '__global__ void k(int n) { printf("%d", n); }'
        self.assertIn("hidden_hostcall_buffer", self.assembly("k.hip", source, "gfx942"))
        buffered = self.assembly("k.hip", source, "gfx942", "--printf", "buffered")
        self.assertIn("hidden_printf_buffer", buffered)

    def test_checkouts_in_two_places_send_the_same_request(self) -> None:
        for name, source in [
            ("k.cu", "__global__ void k(float4* p) { *p = make_float4(f(), *__FILE__, 0, 0); }"),
            ("k.cl", "kernel void k(global int* p) { *p = f() + *__FILE__; }"),
        ]:
            for arch in BOTH:
                modules = []
                for checkout in [self.folder / "one", self.folder / "deeper/two"]:
                    self.write(f"{checkout}/build/empty", "")
                    head = "static" if name == "k.cl" else "__device__"
                    self.write(f"{checkout}/include/f.h", head + " int f() { return 1; }")
                    path = self.write(f"{checkout}/src/{name}", '#include "f.h"\n' + source)
                    self.install.kiln(
                        *["compile", path, "--arch", arch, "-I", checkout / "include", "--no-sdk"],
                        *["--server", warm_server().address],
                        *["--save-request", "request"],
                        cwd=checkout / "build",
                    ).check()
                    saved = (checkout / "build/request").read_bytes()
                    modules.append(compiler_pb2.CompileRequest.FromString(saved).module.data)
                self.assertEqual(modules[0], modules[1])
                text = tools.read_back(tools.llvm("llvm-dis"), modules[0], "-o", "-")
                self.assertIn('"../include/f.h"', text)
                self.assertNotIn("share/kiln/include", text)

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
        self.run_on(
            str(self.folder / "k.cu"), source, "sm_90", *flags, "-MD", "-MF", "rule"
        ).check()
        words = (self.folder / "rule").read_text().split()
        for name in ["k.cu", "my\\"]:
            self.assertIn(f"{self.folder}/{name}", words)

    def test_make_reads_a_rule_with_any_name(self) -> None:
        def is_stale(odd: str) -> bool:
            # Make takes no name with a % for its default goal.
            goals = ["k%1.ptx"] if odd == "%" else []
            command = ["make", "-r", "-f", "rule", "-f", "recipe", *goals]
            finished = process.run(command, cwd=self.folder)
            return "stale" in finished.check().stdout

        self.write("recipe", "%.ptx:\n\t@echo stale\n")
        self.write("a1.h", "")
        for odd in [":", ";", "=", "\\", "%", "[1]", "|", "$", "#", " ", "&", "\\:", "\\;", "*"]:
            with self.subTest(odd):
                header = self.write(f"a{odd}.h", "")
                source = f'#include "{header.name}"\nkernel void k() {{}}'
                flags = ["--emit", "asm", "-MD", "-MF", "rule", "-o", f"k{odd}1.ptx"]
                self.run_on(f"k{odd}1.cl", source, "sm_90", *flags).check()
                self.assertFalse(is_stale(odd))
                os.utime(header, (2**31, 2**31))
                self.assertTrue(is_stale(odd))
                header.unlink()

    def test_a_name_that_make_cannot_read_leaves_no_output(self) -> None:
        self.write("a(b)", "")
        source = '#include "a(b)"\nkernel void k() {}'
        finished = self.run_on("k.cl", source, "sm_90", "-MD").check(COMMAND_LINE_AT_FAULT)
        self.assertIn("cannot name 'a(b)'", finished.stderr.replace("./", ""))
        self.assertEqual(self.listing(), ["a(b)", "k.cl"])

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
                for name in ["k.cu", str(self.folder / "k.cu")]:
                    source = f"__global__ void k(int* p) {{\n  {body}\n}}"
                    self.assertRegex(
                        self.run_on(name, source, arch).check(INPUT_AT_FAULT).stderr,
                        rf"\A{re.escape(name)}:2:\d+: error: .*\[{code}\]",
                    )
        self.assertEqual(self.listing(), ["k.cu"])

    def test_what_is_not_the_sources_fault(self) -> None:
        source = "__global__ void k() {}"
        for arch in ["sm_91", "gfx943", "cuda"]:
            self.assertIn(
                "unknown-architecture",
                self.run_on("k.cu", source, arch).check(COMMAND_LINE_AT_FAULT).stderr,
            )
        for arch, flag, value in [
            ("sm_90", "--cuda-path", str(self.folder)),
            ("gfx942", "--rocm-path", str(self.folder)),
            ("sm_90", "--std", "c++71"),
        ]:
            finished = self.run_on("k.cu", source, arch, flag, value)
            self.assertIn(value, finished.check(COMMAND_LINE_AT_FAULT).stderr)
        self.assertIn(
            "unreadable-input",
            self.kiln("compile", "gone.cu", "--arch", "sm_90").check(INPUT_AT_FAULT).stderr,
        )


class ClangTest(SourceTest):
    def test_the_deadline_stops_clang(self) -> None:
        finished = self.run_on("k.cu", ENDLESS, "sm_90", "--timeout", "0.3")
        self.assertIn("--timeout", finished.check(SERVICE_AT_FAULT).stderr)

    def test_clang_ends_with_kiln(self) -> None:
        command = [self.install.program("kiln"), "compile", self.write("k.cu", ENDLESS), "--no-sdk"]
        command += [
            "--arch=sm_90",
            "--server",
            warm_server().address,
        ]
        for number in [signal.SIGINT, signal.SIGKILL]:
            with subprocess.Popen(command, cwd=self.folder, env=environment()) as kiln:
                [clang] = process.wait_for("clang", lambda: process.children(kiln.pid))
                kiln.send_signal(number)
            self.assertEqual(kiln.returncode, -number)
            process.wait_for("clang's end", lambda pid=clang: not process.is_alive(pid))
        self.assertEqual(self.listing(), ["k.cu"])

    def test_a_damaged_clang_is_named(self) -> None:
        copy = self.install.copy(self.folder / "copy")
        (copy.root / "lib/kiln/inputs/libkiln_source.so").unlink()
        command = ["compile", self.write("k.cl", "kernel void k() {}"), "--arch", "sm_90"]
        finished = copy.kiln(*command, cwd=self.folder).check(SERVICE_AT_FAULT)
        self.assertIn("libkiln_source.so is missing or damaged", finished.stderr)

    def test_a_crash_of_clang_is_reported(self) -> None:
        finished = self.run_on("k.cu", "#pragma clang __debug crash\n", "sm_90")
        self.assertRegex(finished.check(SERVICE_AT_FAULT).stderr, "signal .* no IR of k.cu")


class SdkTest(SourceTest):
    def test_an_installed_rocm_is_found_and_has_complex_numbers(self) -> None:
        self.write(
            "k.hip",
            "#include <hip/hip_complex.h>\n"
            + HIP
            + "__global__ void h(float* p) { *p = hipCabsf(make_hipFloatComplex(p[1], p[2])); }",
        )
        command = ["compile", "k.hip", "--arch", "gfx1100"]
        env = {"ROCM_PATH": str(tools.hip_headers())}
        finished = self.install.kiln(*command, "--no-sdk", cwd=self.folder, env=env)
        self.assertRegex(finished.check(INPUT_AT_FAULT).stderr, "note: .*--rocm-path")
        self.assertEqual(self.install.kiln(*command, cwd=self.folder, env=env).check().stderr, "")
        self.assertEqual(
            binaries.kernel_names((self.folder / "k.gfx1100.hsaco").read_bytes()),
            ["_Z1hPf", "_Z1kIfEvPT_"],
        )

    def test_system_headers_can_be_ruled_out(self) -> None:
        source = "__global__ void k(uint32_t* p) { *p = INT_MAX; }"
        env = {"CUDA_PATH": str(tools.cuda_headers()), "ROCM_PATH": str(tools.hip_headers())}
        for name, arch in [("k.cu", "sm_90"), ("k.hip", "gfx942")]:
            command = ["compile", name, "--arch", arch]
            command += ["--no-system-headers", "-MD", "-MF", "rule"]
            self.write(name, source)
            self.install.kiln(*command, cwd=self.folder, env=env).check()
            self.assertNotRegex((self.folder / "rule").read_text(), "/usr/include|cuda_runtime")
            self.write(name, "#include <stdio.h>\n" + source)
            refused = self.install.kiln(*command, cwd=self.folder, env=env).check(INPUT_AT_FAULT)
            self.assertIn("'stdio.h' file not found", refused.stderr)

    def test_rocm_does_not_serve_a_cu_file(self) -> None:
        source = "__global__ void k(int* p) { *p = 1000 * !!HIP_VERSION_MAJOR + warpSize; }"
        flags: list[process.Argument] = ["--rocm-path", tools.hip_headers()]
        self.assertIn(hex(1064), self.assembly("k.hip", source, "gfx942", *flags))
        refused = self.run_on("k.cu", source, "gfx942", *flags).check(COMMAND_LINE_AT_FAULT)
        self.assertRegex(refused.stderr, r"32 lanes.*--rocm-path.*\.hip")

    def test_an_sdk_is_not_taken_for_a_windows_host(self) -> None:
        command = ["compile", "--arch", "sm_90,gfx942"]
        command += [self.write("a.cu", FAST), self.write("b.hip", FAST)]
        command += ["--host-triple", "x86_64-pc-windows-msvc"]
        env = {"CUDA_PATH": str(tools.cuda_headers()), "ROCM_PATH": str(tools.hip_headers())}
        self.install.kiln(*command, cwd=self.folder, env=env).check()
        self.assertEqual(len(self.listing()), 6)

    def test_an_installed_toolkit_is_found_and_has_cub(self) -> None:
        self.write(
            "k.cu",
            """
#include <cub/block/block_reduce.cuh>
extern "C" __global__ void k(float* p) { *p = cub::BlockReduce<float, 128>().Sum(p[threadIdx.x]); }
void Launch(float* p) { k<<<1, 128>>>(p); }""",
        )
        command = ["compile", "k.cu", "--arch", "sm_90"]
        env = {"CUDA_PATH": str(tools.cuda_headers())}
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
            ("k.cl", "kernel void k(global ulong* p)", windows),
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

    def test_built_in_functions_on_generic_pointers(self) -> None:
        source = """kernel void k(global float* p, global atomic_int* n) {
          float4 c;
          vstore4(sincos(vload4(1, p), &c), get_global_linear_id() + get_global_offset(0), p);
          work_group_barrier(CLK_GLOBAL_MEM_FENCE);
          int old = atomic_fetch_add_explicit(n, c.x, memory_order_relaxed, memory_scope_device);
          atomic_compare_exchange_strong_explicit(n + 1, &old, get_enqueued_local_size(0),
              memory_order_relaxed, memory_order_relaxed, memory_scope_device);
        }"""
        for arch, swap in zip(BOTH, [".cas.b32", "global_atomic_cmpswap"], strict=True):
            self.assertIn(swap, self.assembly("k.cl", source, arch, "-std=CL2.0"))

    def test_a_kernel_has_its_body_and_its_required_size(self) -> None:
        source = """__attribute__((reqd_work_group_size(64, 2, 1)))
          kernel void k(global int* p) { p[get_global_id(0)] = 1; }"""
        ptx = self.assembly("k.cl", source, "sm_90")
        self.assertIn(".reqntid 64, 2, 1", ptx)
        self.assertNotIn(".func", ptx)
        self.assertIn("flat_workgroup_size: 128", self.assembly("k.cl", source, "gfx942"))

    def test_printf(self) -> None:
        source = """kernel void k(global float* p, char c) {
          printf("plain\\n"), printf("%d %f %s %p\\n", c, *p, "text", p);
        }"""
        self.assertIn("hidden_printf_buffer", self.assembly("k.cl", source, "gfx942"))
        ptx = self.assembly("k.cl", source, "sm_90")
        # The two formats and the string become generic pointers, and the float a double.
        self.assertEqual(ptx.count("cvta.const.u64"), 3)
        self.assertRegex(ptx, r"(?s)cvt\.f64\.f32.*call.*vprintf")

    def test_what_printf_cannot_print_on_nvidia_is_refused(self) -> None:
        for values, status in [("*p," * 28 + "*p", 0), ("*p," * 40 + "*p", 1), ("(int4)*p", 1)]:
            source = f'kernel void k(global int* p) {{ printf("%d", {values}); }}'
            self.run_on("k.cl", source, "sm_90").check(status)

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
