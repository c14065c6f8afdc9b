"""What nvcc and hipcc take, and clang with Kiln's flags alone would not."""

import re

from tests.e2e.harness import INPUT_AT_FAULT
from tests.gpu.case import Buffer
from tests.source.harness import SourceTest
from tests.support import junit, tools

BOTH = ["sm_90", "gfx942"]
KERNEL = "__global__ void k(int* p) { assert(p); *p = max(p[1], 2); }\n"


class NvccTest(SourceTest):
    def setUp(self):
        super().setUp()
        self.toolkit = ["--cuda-path", tools.cuda_headers()]

    def test_host_code_that_leans_on_nvccs_headers(self):
        for host in [
            "long Blocks(int a, long b) { return min(a, 4) + max(b, 2L); }",
            "inline int min(int a, int b) { return a; }\nint Own() { return min(1, 2); }",
            "#include <algorithm>\nusing namespace std;\nint Std() { return min(1, 2); }",
            "#include <omp.h>\nint Thread() { return omp_get_thread_num(); }",
        ]:
            for sdk in [[], self.toolkit]:
                with self.subTest(host=host, sdk=sdk):
                    self.assembly("k.cu", f"{host}\n{KERNEL}", "sm_90", *sdk)
        host = "bool Good(float x) { assert(x); return isfinite(x) && time(0) && stderr; }\n"
        host += "static_assert(__CUDACC_VER_MAJOR__ == 13 && __CUDACC_VER_MINOR__ == 0);\n"
        self.assembly("k.cu", host + KERNEL, "sm_90", *self.toolkit)

    def test_a_file_with_no_device_code(self):
        for arch in BOTH:
            for kind in ["binary", "object"]:
                finished = self.run_on("k.cu", "int main() {}", arch, "--emit", kind).check()
                self.assertEqual("[no-kernels]" in finished.stderr, kind == "binary")

    def test_functions_that_clang_lacks(self):
        source = (
            '__global__ void k(float* p) { p[0] = __tanhf(*p); p[1] = nan(""); p[2] = nanf(""); }'
        )
        self.assertIn("tanh.approx", self.assembly("k.cu", source, "sm_90", *self.toolkit))

    def test_both_forms_of_hips_launch(self):
        source = """#include <hip/hip_runtime.h>
            template <class T, int N = 1> __global__ void k(T* p) { *p = N; }
            void Launch(int* p) { hipLaunchKernelGGL(KERNEL, 1, 1, 0, 0, p); }"""
        for head, symbol in [
            ("#define KERNEL k\n", "_Z1kIiLi1EEvPT_"),
            ("#define HIP_TEMPLATE_KERNEL_LAUNCH\n#define KERNEL k<int, 2>\n", "_Z1kIiLi2EEvPT_"),
        ]:
            program = self.program(
                "k.hip", head + source, "gfx942", "--rocm-path", tools.hip_headers()
            )
            self.assertEqual(list(program.kernels), [symbol])

    def test_hints_for_the_caches(self):
        pairs = [("ca", "wb"), ("cg", "cg"), ("cs", "cs"), ("lu", "wt"), ("cv", "wt")]
        types = ["signed char", "short", "float", "double", "int4", "uchar2"]
        moves = [
            f"__st{store}(({kind}*)(out + {4 * i}), __ld{load}(({kind}*)(in + {4 * i})));"
            for i, (kind, (load, store)) in enumerate(zip(types, [*pairs, pairs[0]], strict=True))
        ]
        source = f'extern "C" __global__ void k(unsigned* in, unsigned* out) {{ {"".join(moves)} }}'
        expected = [0] * 24
        for start, words in enumerate([[0xFF], [0xFFFF], [-1], [-1] * 2, [-1] * 4, [0xFFFF]]):
            expected[4 * start : 4 * start + len(words)] = words
        for arch, sdk in [("sm_90", self.toolkit), ("sm_90", []), ("gfx942", [])]:
            program = self.program("k.cu", source, arch, *sdk)
            _, out = program.run("k", [1], Buffer("i", [-1] * 24), Buffer("i", [0] * 24))
            self.assertEqual(out, expected)
            if arch == "sm_90":
                hints = re.findall(r"(?:ld|st)\.global\.(\w\w)\.", program.code.decode())
                self.assertCountEqual(hints, [hint for pair in pairs + pairs[:1] for hint in pair])

    def test_a_shared_object_is_not_constructed(self):
        source = """struct Cell { int x; __device__ Cell() : x(1234) {} };
            template <class T> __global__ void k(int* p) { __shared__ T c[2]; *p = c[*p].x; }
            template __global__ void k<Cell>(int*);"""
        for arch in BOTH:
            finished = self.run_on("k.cu", source, arch, "--emit", "asm", "-o", "-").check()
            self.assertIn("of the __shared__ variable 'c' are not run", finished.stderr)
            self.assertNotRegex(finished.stdout, "1234|0x4d2")
            self.run_on("k.cu", source.replace("c[2]", "c[2] = {}"), arch).check(INPUT_AT_FAULT)
        barrier = """#include <cuda/barrier>
            __global__ void k() {
              __shared__ cuda::barrier<cuda::thread_scope_block> b;
              init(&b, 1);
              b.arrive_and_wait();
            }"""
        self.assertIn("mbarrier.init", self.assembly("k.cu", barrier, "sm_90", *self.toolkit))

    def test_a_pure_virtual_function(self):
        source = """struct A { __device__ __noinline__ A() {} __device__ virtual int f() = 0; };
            struct B : A { __device__ int f() override { return 7; } };
            __device__ __noinline__ int Call(A& a) { return a.f(); }
            extern "C" __global__ void k(int* p) { B b; *p = Call(b); }"""
        for arch in BOTH:
            self.assertEqual(
                self.program("k.cu", source, arch).run("k", [1], Buffer("i", [0])), [[7]]
            )

    def test_functions_that_the_driver_supplies(self):
        source = """__global__ void k(cudaGraphConditionalHandle h, cudaGraphDeviceNode_t node) {
              cudaGraphSetConditional(h, 1);
              cudaGraphKernelNodeSetEnabled(node, true);
            }"""
        self.run_on("k.cu", source, "sm_90", *self.toolkit).check()
        symbols = tools.readelf((self.folder / "k.sm_90.cubin").read_bytes(), "--symbols")
        self.assertRegex(symbols, r"UND cudaGraphSetConditional")


if __name__ == "__main__":
    junit.main()
