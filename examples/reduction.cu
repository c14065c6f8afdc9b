// *total += the sum of x[0..n), in blocks of 256 threads. It also compiles for AMD, and with no SDK.

#include <cuda_runtime.h>

extern "C" __global__ void __launch_bounds__(256) reduction(const float* x, float* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = i < n ? x[i] : 0;
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(~0U, sum, distance);
  }
  if (threadIdx.x % warpSize == 0) atomicAdd(total, sum);
}
