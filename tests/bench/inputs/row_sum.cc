// A reduction through shared memory: a block of 256 threads sums one row.
#include <gpuintrin.h>

constexpr int kThreads = 256;

extern "C" __gpu_kernel void RowSum(const float* in, float* out, int columns) {
  [[clang::loader_uninitialized]] static __gpu_local float partial[kThreads];
  const int thread = __gpu_thread_id_x(), row = __gpu_block_id_x();
  float sum = 0;
  for (int i = thread; i < columns; i += kThreads) sum += in[row * columns + i];
  partial[thread] = sum;
  for (int step = kThreads / 2; step > 0; step /= 2) {
    __gpu_sync_threads();
    if (thread < step) partial[thread] += partial[thread + step];
  }
  if (thread == 0) out[row] = partial[0];
}
