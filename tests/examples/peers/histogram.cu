#include "device.cuh"

__global__ __launch_bounds__(256) void histogram(int n, const unsigned char* x,
                                                 int* bins) {
  __shared__ int counts[256];
  counts[ThreadX()] = 0;
  Barrier();
  const int stride = GridSize() * 256;
  for (int i = BlockX() * 256 + ThreadX(); i < n; i += stride) {
    AtomicAdd(&counts[x[i]], 1);
  }
  Barrier();
  AtomicAdd(&bins[ThreadX()], counts[ThreadX()]);
}
