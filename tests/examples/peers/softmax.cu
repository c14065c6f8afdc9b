#include "device.cuh"

__device__ float AcrossWave(float value, bool wants_max) {
  return wants_max ? WaveMax(value) : WaveSum(value);
}

__device__ float AcrossBlock(float value, bool wants_max, float neutral) {
  __shared__ float parts[32];
  const unsigned lane = ThreadX() % kLanes;
  value = AcrossWave(value, wants_max);
  if (lane == 0) parts[ThreadX() / kLanes] = value;
  Barrier();
  const float part = lane < BlockSize() / kLanes ? parts[lane] : neutral;
  Barrier();
  return AcrossWave(part, wants_max);
}

__global__ void softmax(int n, const float* input, float* output) {
  const unsigned long start = 1UL * BlockX() * static_cast<unsigned>(n);
  const float* x = input + start;
  float* y = output + start;
  const int size = BlockSize();

  float max = -__builtin_inff();
  for (int i = ThreadX(); i < n; i += size) max = __builtin_fmaxf(max, x[i]);
  max = AcrossBlock(max, true, -__builtin_inff());

  float sum = 0;
  for (int i = ThreadX(); i < n; i += size) {
    const float power = Exp(x[i] - max);
    y[i] = power;
    sum += power;
  }
  sum = AcrossBlock(sum, false, 0);

  for (int i = ThreadX(); i < n; i += size) y[i] /= sum;
}
