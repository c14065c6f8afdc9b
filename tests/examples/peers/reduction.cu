#include "device.cuh"

__global__ void reduction(int n, const float* x, float* total) {
  __shared__ float sums[32];
  const int stride = GridSize() * BlockSize();
  float own = 0;
  for (int i = BlockX() * BlockSize() + ThreadX(); i < n; i += stride) {
    own += x[i];
  }
  own = WaveSum(own);
  const unsigned lane = ThreadX() % kLanes;
  const unsigned wave = ThreadX() / kLanes;
  if (lane == 0) sums[wave] = own;
  Barrier();
  if (wave != 0) return;
  const float sum = WaveSum(lane < BlockSize() / kLanes ? sums[lane] : 0);
  if (lane == 0) AtomicAdd(total, sum);
}
