// y[i] = gelu(x[i]) for i < n.

#include <hip/hip_runtime.h>

extern "C" __global__ void gelu(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 0.5f * x[i] * (1 + erff(x[i] * rsqrtf(2)));
}
