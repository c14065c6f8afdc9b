// A warp for each row of a softmax, and a thread for each four elements of a GELU.

extern "C" __global__ void softmax(const float* x, float* y, int n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  float most = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < n; i += 32) most = fmaxf(most, __ldg(x + i));
  for (int d = 16; d > 0; d /= 2) most = fmaxf(most, __shfl_xor_sync(~0U, most, d));
  for (int i = threadIdx.x; i < n; i += 32) sum += __expf(x[i] - most);
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0U, sum, d);
  for (int i = threadIdx.x; i < n; i += 32) y[i] = __fdividef(__expf(x[i] - most), sum);
}

static __device__ float Gelu(float x) { return 0.5f * x * (1 + erff(x * 0.70710678f)); }

extern "C" __global__ void gelu(float4* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float4 v = x[i];
  x[i] = make_float4(Gelu(v.x), Gelu(v.y), Gelu(v.z), Gelu(v.w));
}
