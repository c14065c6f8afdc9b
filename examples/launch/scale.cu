#include "scale.cuh"

namespace {

__global__ void __launch_bounds__(kBlock)
    ScaleKernel(float* values, int count, float factor) {
  const int i = blockIdx.x * kBlock + threadIdx.x;
  if (i < count) values[i] *= factor;
}

}  // namespace

void Scale(float* values, int count, float factor) {
  if (count == 0) return;
  ScaleKernel<<<(count + kBlock - 1) / kBlock, kBlock>>>(values, count, factor);
}
