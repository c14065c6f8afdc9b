// Layer normalization of half-precision rows, its gradients, and a fused bias and GELU.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

constexpr int kThreads = 256;

// Every thread of the block gets the sum.
static __device__ float BlockSum(float value) {
  __shared__ float of_warps[kThreads / 32];
  const cg::thread_block block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  value = cg::reduce(warp, value, cg::plus<float>());
  block.sync();
  if (warp.thread_rank() == 0) of_warps[warp.meta_group_rank()] = value;
  block.sync();
  value = warp.thread_rank() < kThreads / 32 ? of_warps[warp.thread_rank()] : 0;
  return cg::reduce(warp, value, cg::plus<float>());
}

// A block for each row of `pairs` pairs.
extern "C" __global__ void __launch_bounds__(kThreads)
    forward(const half2* x, const half2* scale, const half2* shift, half2* y, float2* moments, int pairs) {
  x += blockIdx.x * pairs;
  y += blockIdx.x * pairs;
  float sum = 0, squares = 0;
#pragma unroll 1
  for (int i = threadIdx.x; i < pairs; i += kThreads) {
    const float2 v = __half22float2(x[i]);
    sum += v.x + v.y;
    squares += v.x * v.x + v.y * v.y;
  }
  const float mean = BlockSum(sum) / (2 * pairs);
  const float inverse = rsqrtf(BlockSum(squares) / (2 * pairs) - mean * mean + 1e-5f);
  if (threadIdx.x == 0) moments[blockIdx.x] = make_float2(mean, inverse);
#pragma unroll 1
  for (int i = threadIdx.x; i < pairs; i += kThreads) {
    const float2 v = __half22float2(x[i]);
    y[i] = __hfma2(__floats2half2_rn((v.x - mean) * inverse, (v.y - mean) * inverse), scale[i], shift[i]);
  }
}

extern "C" __global__ void __launch_bounds__(kThreads)
    backward(const half2* x, const half2* dy, const half2* scale, const float2* moments, half2* dx, int pairs) {
  const int row = blockIdx.x * pairs;
  const float2 moment = moments[blockIdx.x];
  const auto normal = [&](int i) {
    const float2 v = __half22float2(x[row + i]);
    return make_float2((v.x - moment.x) * moment.y, (v.y - moment.x) * moment.y);
  };
  float sum = 0, weighted = 0;
#pragma unroll 1
  for (int i = threadIdx.x; i < pairs; i += kThreads) {
    const float2 g = __half22float2(__hmul2(dy[row + i], scale[i])), n = normal(i);
    sum += g.x + g.y;
    weighted += g.x * n.x + g.y * n.y;
  }
  sum = BlockSum(sum) / (2 * pairs);
  weighted = BlockSum(weighted) / (2 * pairs);
#pragma unroll 1
  for (int i = threadIdx.x; i < pairs; i += kThreads) {
    const float2 g = __half22float2(__hmul2(dy[row + i], scale[i])), n = normal(i);
    dx[row + i] = __floats2half2_rn((g.x - sum - n.x * weighted) * moment.y, (g.y - sum - n.y * weighted) * moment.y);
  }
}

extern "C" __global__ void bias_gelu(half2* x, const half2* bias, int pairs) {
  const int i = cg::this_grid().thread_rank();
  const float2 v = __half22float2(__hadd2(x[i], bias[i % pairs]));
  const auto gelu = [](float u) { return 0.5f * u * (1 + tanhf(0.7978846f * (u + 0.044715f * u * u * u))); };
  x[i] = __floats2half2_rn(gelu(v.x), gelu(v.y));
}
