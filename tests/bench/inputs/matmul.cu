// C = A B for square matrices whose size is a multiple of 64. A thread holds 4 x 4 of the result.

constexpr int kTile = 64, kDepth = 16, kOwn = 4;

extern "C" __global__ void __launch_bounds__(256)
    matmul(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int n) {
  __shared__ float left[kDepth][kTile], right[kDepth][kTile];
  const int top = blockIdx.y * kTile, side = blockIdx.x * kTile;
  const int row = threadIdx.x / 16 * kOwn, column = threadIdx.x % 16 * kOwn;
  float sums[kOwn][kOwn] = {};
  for (int start = 0; start < n; start += kDepth) {
    for (int i = threadIdx.x; i < kTile * kDepth; i += 256) {
      left[i % kDepth][i / kDepth] = a[(top + i / kDepth) * n + start + i % kDepth];
      right[i / kTile][i % kTile] = b[(start + i / kTile) * n + side + i % kTile];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kDepth; ++k) {
      for (int i = 0; i < kOwn; ++i) {
        for (int j = 0; j < kOwn; ++j) sums[i][j] += left[k][row + i] * right[k][column + j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < kOwn; ++i) {
    for (int j = 0; j < kOwn; ++j) c[(top + row + i) * n + side + column + j] = sums[i][j];
  }
}
