"""Large kernels in CUDA cost no more from Kiln than from nvcc."""

import tempfile
import unittest
from pathlib import Path

from tests.bench import against_nvcc, table
from tests.support import junit
from tests.support.install import Install

# Hoisted, the 300 products would fill the registers.
INVARIANTS = """
extern "C" __global__ void k(float* y, int n, int stride) {
  extern __shared__ float tile[];
  float sum = 0;
  for (int i = 0; i < n; ++i) {
#pragma unroll
    for (int j = 0; j < 300; ++j) sum = sum * sum + tile[(threadIdx.x ^ j) * stride % 4096];
    __syncthreads();
  }
  y[threadIdx.x] = sum;
}
"""

UNROLLED = """
extern "C" __global__ void k(const float* x, float* y) {
  float sum = 0;
#pragma unroll
  for (int i = 0; i < 64; ++i) {
#pragma unroll
    for (int j = 0; j < 64; ++j) sum = sum * x[i * 977 + j * 3 + threadIdx.x] + 1;
    __syncthreads();
  }
  y[threadIdx.x] = sum;
}
"""

ARRAY = """
__device__ __forceinline__ void step(float (&sums)[64], const float* x) {
#pragma unroll
  for (int i = 0; i < 64; ++i) {
    float v = x[i];
#pragma unroll
    for (int j = 0; j < 200; ++j) v = v * v + j;
    sums[i] += v;
  }
}
__global__ void k(float* x, int n) {
  float sums[64] = {};
  for (int i = 0; i < n; ++i) step(sums, x + i * 64);
#pragma unroll
  for (int i = 0; i < 64; ++i) x[i] = sums[i];
}
"""

CALLS = """
static __device__ float polynomial(float v) {
#pragma unroll
  for (int j = 0; j < 700; ++j) v = v * v + j;
  return v;
}
__global__ void k(float* x) { x[2] = polynomial(x[0]) - polynomial(x[1]); }
"""


class AgainstNvccTest(unittest.TestCase):
    def compare(self, **files):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in files.items():
            (folder / f"{name}.cu").write_text(text)
        [[totals]] = table.parse(against_nvcc.tables(folder, [])[0])
        return totals

    def test_invariants_are_not_hoisted_until_they_spill(self):
        totals = self.compare(k=INVARIANTS, broken="no CUDA")
        self.assertEqual((totals["kernels compared"], totals["files left out"]), ("1", "1"))
        self.assertRegex(totals["alone in spilling"], "^0 /")

    def test_a_pragma_unrolls_only_so_far(self):
        ratio = float(self.compare(k=UNROLLED)["ratio of instructions in loops"].removesuffix("x"))
        # It is 1 if either has no loop left.
        self.assertTrue(0.05 < ratio < 0.9, ratio)

    def ptx(self, source):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "k.cu").write_text(source)
        flags = ["--arch", "sm_90", "--no-sdk", "--no-cache", "--emit", "asm", "-o", "-"]
        text = Install().kiln("compile", folder / "k.cu", *flags).check().stdout
        self.assertIn("fma.rn.f32", text)
        return text

    def test_it_unrolls_further_to_get_an_array_into_registers(self):
        self.assertNotIn(".local", self.ptx(ARRAY))

    def test_a_large_function_is_inlined_unless_it_says_otherwise(self):
        self.assertNotIn("call", self.ptx(CALLS))
        self.assertIn("call", self.ptx(CALLS.replace("static", "static __noinline__")))

    def test_only_what_can_run_again_is_in_a_loop(self):
        code = ["NOP ;", "NOP ;", "@P0 BRA 0x40 ;", "@P1 BRA 0x10 ;", "EXIT ;", "BRA 0x50;"]
        self.assertEqual(against_nvcc.instructions_in_loops(code), 3)
        detour = ["BRA.DIV UR4, 0x30 ;", "NOP ;", "EXIT ;", "NOP ;", "BRA 0x10 ;"]
        self.assertEqual(against_nvcc.instructions_in_loops(detour), 0)


if __name__ == "__main__":
    junit.main()
