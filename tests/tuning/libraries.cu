// Has clang read a toolkit's headers and instantiate their templates.

#include <cuda_bf16.h>
#include <thrust/device_vector.h>
#include <thrust/transform_reduce.h>

#include <cub/block/block_scan.cuh>

constexpr int kThreads = 128;

__global__ void running_sums(__nv_bfloat16* x) {
  using Scan = cub::BlockScan<float, kThreads>;
  __shared__ Scan::TempStorage storage;
  float value = x[threadIdx.x];
  Scan(storage).InclusiveSum(value, value);
  x[threadIdx.x] = value;
}

struct Square {
  __host__ __device__ float operator()(float x) const { return x * x; }
};

float energy(const thrust::device_vector<float>& x) {
  return thrust::transform_reduce(x.begin(), x.end(), Square(), 0.0F,
                                  cuda::std::plus<float>());
}
