#include "device.cuh"

__global__ void scan(int n, const int* x, int* y) {
  __shared__ int sums[32];
  const unsigned lane = ThreadX() % kLanes;
  const unsigned wave = ThreadX() / kLanes;
  const int i = BlockX() * BlockSize() + ThreadX();
  const int in_wave = RunningSum(i < n ? x[i] : 0);
  if (lane == kLanes - 1) sums[wave] = in_wave;
  Barrier();
  const int before_wave = WaveSum(lane < wave ? sums[lane] : 0);
  if (i < n) y[i] = before_wave + in_wave;
}
