"""half and bfloat16 in Kiln's own header."""

import math
import struct

from tests.gpu.case import Buffer
from tests.source.harness import SourceTest
from tests.support import junit, tools


def half(x):
    return struct.unpack("e", struct.pack("e", x))[0]


def bfloat16(x):
    fraction, exponent = math.frexp(x)
    return math.ldexp(round(fraction * 256), exponent - 8)


# In these, NAME is the type's name in functions. `a`, `b` and `c` are scalars, `p` is the pair
# (a, b) and `q` is (b, c). Each has its exact value.
VALUES = {
    "a + b": lambda a, b, c: a + b,
    "__hsub(a, b)": lambda a, b, c: a - b,
    "a * c": lambda a, b, c: a * c,
    "a / b": lambda a, b, c: a / b,
    "__hfma(a, b, c)": lambda a, b, c: a * b + c,
    "__habs(-a)": lambda a, b, c: abs(a),
    "__hmax(a, b)": lambda a, b, c: max(a, b),
    "__hmin(a, __float2NAME(NAN))": lambda a, b, c: a,
    "__hlt(a, b) + 2 * (a >= b) + 4 * __hne(a, __float2NAME(NAN))": lambda a, b, c: 1 + (a >= b),
    "hfloor(a)": lambda a, b, c: math.floor(a),
    "__NAME2int_rz(c)": lambda a, b, c: int(c),
    "__low2float(__hmul2(p, q))": lambda a, b, c: a * b,
    "__high2NAME(p + q)": lambda a, b, c: b + c,
    "__NAME22float2(__hfma2(p, q, p)).y": lambda a, b, c: b * c + b,
    "__lowhigh2highlow(__hmax2(p, q)).x": lambda a, b, c: max(b, c),
    "__shfl_xor_sync(~0U, __shfl_xor_sync(~0U, p, 1), 1).y": lambda a, b, c: b,
    "__ushort_as_NAME(__NAME_as_ushort(c) ^ 0x8000)": lambda a, b, c: -c,
}

KERNEL = """#include <cuda_bf16.h>
#include <cuda_fp16.h>
extern "C" __global__ void k(const float* in, float* out) {
  in += 3 * threadIdx.x;
  const TYPE a = __float2NAME(in[0]), b = in[1], c = __double2NAME(in[2]);
  const TYPE2 p = __floats2NAME2_rn(in[0], in[1]), q = __halves2NAME2(b, c);
  out += threadIdx.x * COUNT;
  BODY
  __shared__ TYPE2 sums;
  sums = TYPE2(0.0f, 0.0f);
  __syncthreads();
  atomicAdd(&sums, TYPE2(0.5f, 1.0f));
  __syncthreads();
  *out = sums.y - sums.x;
}
__global__ void mangled(TYPE*, TYPE2*) {}
"""


class NarrowTest(SourceTest):
    def test_values_and_symbols_are_those_with_the_toolkits_headers(self):
        inputs = [[0.37 * i - 5.1, 3.3 - 0.21 * i, 1.7 * i * (-1) ** i + 0.3] for i in range(32)]
        body = "".join(f"*out++ = {each};\n" for each in VALUES)
        for kind, name, rounded in [
            ("__half", "half", half),
            ("__nv_bfloat16", "bfloat16", bfloat16),
        ]:
            source = KERNEL.replace("BODY", body).replace("TYPE", kind).replace("NAME", name)
            source = source.replace("COUNT", str(len(VALUES) + 1))
            expected = []
            for row in inputs:
                exact = [value(*map(rounded, row)) for value in VALUES.values()]
                expected += [*map(rounded, exact), 16]
            toolkit = self.program("k.cu", source, "sm_90", "--cuda-path", tools.cuda_headers())
            for arch in ["sm_75", "sm_90", "gfx942", "gfx1100"]:
                with self.subTest(kind=kind, arch=arch):
                    program = self.program("k.cu", source, arch)
                    self.assertEqual(list(program.kernels), list(toolkit.kernels))
                    given = Buffer("f", [x for row in inputs for x in row])
                    _, out = program.run("k", [32], given, Buffer("f", [0] * len(expected)))
                    self.assertEqual(out, expected)

    def test_hips_names(self):
        source = """#include <hip/hip_bf16.h>
            #include <hip/hip_fp16.h>
            __global__ void k(__hip_bfloat16* p, half* q) { *p = __half2float(*q * *q); }"""
        self.assertEqual(
            list(self.program("k.hip", source, "gfx942").kernels), ["_Z1kP14__hip_bfloat16P6__half"]
        )
        self.assertIn("mul.f16", self.assembly("k.hip", source, "sm_90"))


if __name__ == "__main__":
    junit.main()
