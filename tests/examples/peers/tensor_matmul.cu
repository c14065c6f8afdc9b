#include "device.cuh"

// For each vendor: 16 x 16 pieces of A, B and the sums, as its own builtins take
// them, and copies to shared memory.

#ifdef __HIP__

#if defined(__GFX11__)
constexpr int kHeld = 16;
#else
constexpr int kHeld = 256 / kLanes;
#endif
constexpr int kSums = 256 / kLanes;
using Factor = _Float16 __attribute__((ext_vector_type(kHeld)));
using Sums = float __attribute__((ext_vector_type(kSums)));
using Piece = int __attribute__((ext_vector_type(4)));

__device__ Factor LoadA(const _Float16* corner) {
  using Aligned = Factor __attribute__((aligned(kHeld == 4 ? 8 : 16)));
  const unsigned lane = ThreadX() % kLanes;
  return *reinterpret_cast<const Aligned*>(corner + lane % 16 * 40 +
                                           lane / 16 * kHeld % 16);
}

__device__ Factor LoadB(const _Float16* corner) { return LoadA(corner); }

__device__ void Multiply(Factor a, Factor b, Sums& sums) {
#if defined(__GFX11__)
  sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, sums);
#elif defined(__GFX12__)
  sums = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, sums);
#else
  sums = __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, sums, 0, 0, 0);
#endif
}

__device__ void Store(float* corner, Sums sums, int n) {
  const int lane = ThreadX() % kLanes;
  for (int i = 0; i < kSums; ++i) {
    const int row = kHeld == 16 ? 2 * i + lane / 16 : lane / 16 * kSums + i;
    corner[row * n + lane % 16] = sums[i];
  }
}

__device__ void StartCopy(_Float16* to, const _Float16* from) {
  *reinterpret_cast<Piece*>(to) = *reinterpret_cast<const Piece*>(from);
}

__device__ void WaitForCopies() {}

#else

struct Factor {
  int words[8];
};
struct Sums {
  float values[8];
};

__device__ Factor LoadA(const _Float16* corner) {
  Factor a;
  __hmma_m16n16k16_ld_a(a.words, reinterpret_cast<const int*>(corner), 40, 0);
  return a;
}

__device__ Factor LoadB(const _Float16* corner) {
  Factor b;
  __hmma_m16n16k16_ld_b(b.words, reinterpret_cast<const int*>(corner), 40, 1);
  return b;
}

__device__ void Multiply(Factor a, Factor b, Sums& sums) {
  __hmma_m16n16k16_mma_f32f32(sums.values, a.words, b.words, sums.values, 1, 0);
}

__device__ void Store(float* corner, Sums sums, int n) {
  __hmma_m16n16k16_st_c_f32(corner, sums.values, n, 0);
}

__device__ void StartCopy(_Float16* to, const _Float16* from) {
  __nvvm_cp_async_cg_shared_global_16(
      (__attribute__((address_space(3))) void*)to,
      (__attribute__((address_space(1))) const void*)from);
}

__device__ void WaitForCopies() {
  __nvvm_cp_async_commit_group();
  __nvvm_cp_async_wait_group(0);
}

#endif

__global__ void __launch_bounds__(256)
    tensor_matmul(int n, int k, const _Float16* a, const _Float16* b, float* c) {
  alignas(16) __shared__ _Float16 a_tile[64 * 40];
  alignas(16) __shared__ _Float16 b_tile[64 * 40];
  const unsigned wave = ThreadX() / kLanes;
  const int row = wave / 2 * 32;
  const int column = wave % 2 * 32;
  const int top = BlockY() * 64;
  const int left = BlockX() * 64;
  Sums sums[2][2] = {};
  int done = 0;
  do {
    unsigned piece = ThreadX();
    do {
      const int line = piece / 4;
      const int in_line = piece % 4 * 8;
      const int to = line * 40 + in_line;
      StartCopy(&a_tile[to], &a[(top + line) * k + done + in_line]);
      StartCopy(&b_tile[to], &b[(left + line) * k + done + in_line]);
      piece += 4 * kLanes;
    } while (piece < 256);
    WaitForCopies();
    Barrier();
    for (int step = 0; step < 32; step += 16) {
      for (int i = 0; i < 2; ++i) {
        for (int j = 0; j < 2; ++j) {
          Multiply(LoadA(&a_tile[(row + 16 * i) * 40 + step]),
                   LoadB(&b_tile[(column + 16 * j) * 40 + step]), sums[i][j]);
        }
      }
    }
    Barrier();
    done += 32;
  } while (done < k);
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 2; ++j)
      Store(&c[(top + row + 16 * i) * n + left + column + 16 * j], sums[i][j], n);
  }
}
