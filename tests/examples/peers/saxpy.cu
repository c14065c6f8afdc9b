#include "device.cuh"

__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = BlockX() * BlockSize() + ThreadX();
  if (i < n) y[i] = __builtin_fmaf(a, x[i], y[i]);
}
