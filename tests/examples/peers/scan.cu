#include "device.cuh"

__device__ int WaveScan(int value, unsigned lane) {
  for (unsigned distance = 1; distance < kLanes; distance *= 2) {
    const int below = ShuffleUp(value, distance);
    if (lane >= distance) value += below;
  }
  return value;
}

__global__ void scan(int n, const int* x, int* y) {
  __shared__ int sums[32];
  const unsigned lane = ThreadX() % kLanes;
  const unsigned wave = ThreadX() / kLanes;
  const int i = BlockX() * BlockSize() + ThreadX();
  const int in_wave = WaveScan(i < n ? x[i] : 0, lane);
  if (lane == kLanes - 1) sums[wave] = in_wave;
  Barrier();
  const int parts = WaveScan(lane < wave ? sums[lane] : 0, lane);
  const int before_wave = Shuffle(parts, kLanes - 1);
  if (i < n) y[i] = before_wave + in_wave;
}
