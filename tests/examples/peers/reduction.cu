#include "device.cuh"

constexpr unsigned kThreads = 256;

__global__ void __launch_bounds__(kThreads) reduction(int n, const float* x, float* total) {
  __shared__ float sums[8];
  const int stride = GridSize() * kThreads;
  float own = 0;
  for (int i = BlockX() * kThreads + ThreadX(); i < n; i += stride) {
    own += x[i];
  }
  own = WaveSum(own);
  const unsigned lane = ThreadX() % kLanes;
  const unsigned wave = ThreadX() / kLanes;
  if (lane == 0) sums[wave] = own;
  Barrier();
  if (wave != 0) return;
  const float sum = WaveSum(lane < kThreads / kLanes ? sums[lane] : 0);
  if (lane == 0) AtomicAdd(total, sum);
}
