// The smallest useful kernel: its time is what a compile costs before any work.
#include <gpuintrin.h>

extern "C" __gpu_kernel void Axpy(int n, float a, const float* x, float* y) {
  const int i =
      __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
  if (i < n) y[i] += a * x[i];
}
