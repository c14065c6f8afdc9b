#include "device.cuh"

__device__ float Element(const float* matrix, int rows, int columns, int row,
                         int column) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

__global__ __launch_bounds__(256) void matmul(int m, int n, int k,
                                              const float* a, const float* b,
                                              float* c) {
  __shared__ float tile_a[16][16];
  __shared__ float tile_b[16][16];
  const int x = ThreadX();
  const int y = ThreadY();
  const int row = BlockY() * 16 + y;
  const int column = BlockX() * 16 + x;
  float sum = 0;
  for (int start = 0; start < k; start += 16) {
    tile_a[y][x] = Element(a, m, k, row, start + x);
    tile_b[y][x] = Element(b, k, n, start + y, column);
    Barrier();
    for (int j = 0; j < 16; ++j) {
      sum = __builtin_fmaf(tile_a[y][j], tile_b[j][x], sum);
    }
    Barrier();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}
