// Where a thread is, and how it meets the others.

#pragma once
#pragma clang system_header

// The built-in variables. Macros would take their names from host code.

#define KILN_AXIS(axis, read)                            \
  __declspec(property(get = get_##axis)) unsigned axis; \
  KILN_INLINE unsigned get_##axis() { return read(axis); }
#define KILN_VARIABLE(name, read)                                   \
  struct __kiln_##name {                                            \
    KILN_AXIS(x, read) KILN_AXIS(y, read) KILN_AXIS(z, read)        \
    __device__ operator uint3() const { return {x, y, z}; }         \
    __device__ operator dim3() const { return {x, y, z}; }          \
  };                                                                \
  static constexpr __kiln_##name name = {};

#ifdef __HIP__
#define KILN_THREAD(axis) __builtin_amdgcn_workitem_id_##axis()
#define KILN_BLOCK(axis) __builtin_amdgcn_workgroup_id_##axis()
#define KILN_THREADS(axis) __builtin_amdgcn_workgroup_size_##axis()
#define KILN_BLOCKS(axis) __builtin_amdgcn_grid_size_##axis() / KILN_THREADS(axis)
#else
#define KILN_THREAD(axis) __nvvm_read_ptx_sreg_tid_##axis()
#define KILN_BLOCK(axis) __nvvm_read_ptx_sreg_ctaid_##axis()
#define KILN_THREADS(axis) __nvvm_read_ptx_sreg_ntid_##axis()
#define KILN_BLOCKS(axis) __nvvm_read_ptx_sreg_nctaid_##axis()
#endif
KILN_VARIABLE(threadIdx, KILN_THREAD)
KILN_VARIABLE(blockIdx, KILN_BLOCK)
KILN_VARIABLE(blockDim, KILN_THREADS)
KILN_VARIABLE(gridDim, KILN_BLOCKS)
#undef KILN_AXIS
#undef KILN_VARIABLE
#undef KILN_THREAD
#undef KILN_BLOCK
#undef KILN_THREADS
#undef KILN_BLOCKS

// Barriers, fences and waves. A mask is for NVIDIA; on AMD all active lanes take part.

#ifdef __HIP__
static constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE__;

KILN_INLINE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
KILN_INLINE void __syncwarp(unsigned long long = -1) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
KILN_INLINE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
KILN_INLINE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
KILN_INLINE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
template <class Mask>
KILN_INLINE unsigned long long __ballot_sync(Mask, int predicate) __attribute__((diagnose_if(
    warpSize == 64 && __is_same(Mask, unsigned),
    "this wave has 64 lanes: give the ballot a mask of 64 bits, and keep as many of its result", "warning"))) {
  return warpSize == 32 ? __builtin_amdgcn_uicmp(predicate, 0, 33) & ~0U : __builtin_amdgcn_uicmp(predicate, 0, 33);
}
KILN_INLINE int __any_sync(unsigned long long mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
KILN_INLINE int __all_sync(unsigned long long mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }
KILN_INLINE unsigned long long __activemask() { return __ballot_sync(-1, 1); }
extern "C" __device__ int __ockl_wgred_add_i32(int);
extern "C" __device__ int __ockl_wgred_and_i32(int);
extern "C" __device__ int __ockl_wgred_or_i32(int);
KILN_INLINE int __syncthreads_count(int predicate) { return __syncthreads(), __ockl_wgred_add_i32(!!predicate); }
KILN_INLINE int __syncthreads_and(int predicate) { return __syncthreads(), __ockl_wgred_and_i32(!!predicate); }
KILN_INLINE int __syncthreads_or(int predicate) { return __syncthreads(), __ockl_wgred_or_i32(!!predicate); }
KILN_INLINE int __kiln_lane() { return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)); }
KILN_INLINE int __kiln_read_lane(unsigned long long, int word, int lane) {
  return __builtin_amdgcn_ds_bpermute(4 * lane, word);
}
#else
static constexpr int warpSize = 32;

KILN_INLINE void __syncwarp(unsigned mask = -1) { __nvvm_bar_warp_sync(mask); }
KILN_INLINE unsigned __activemask() { return __nvvm_activemask(); }
KILN_INLINE unsigned __ballot_sync(unsigned mask, int predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }
KILN_INLINE int __any_sync(unsigned mask, int predicate) { return __nvvm_vote_any_sync(mask, predicate); }
KILN_INLINE int __all_sync(unsigned mask, int predicate) { return __nvvm_vote_all_sync(mask, predicate); }
#endif

// `nvidia` moves a word; `lane` is where it comes from, given `own`, `x` and `width`.
#ifdef __HIP__
#define KILN_MOVE(nvidia, lane) [&](int own) { return __kiln_read_lane(mask, word, lane); }(__kiln_lane())
#else
#define KILN_MOVE(nvidia, lane) nvidia
#endif
#define KILN_SHUFFLE(name, nvidia, lane)                                                     \
  template <class T>                                                                         \
  KILN_INLINE T name(unsigned long long mask, T value, int x, int width = warpSize) {        \
    int words[(sizeof(T) + 3) / 4] = {};                                                     \
    __builtin_memcpy(words, &value, sizeof(T));                                              \
    for (int& word : words) word = KILN_MOVE(nvidia, lane);                                  \
    __builtin_memcpy(&value, words, sizeof(T));                                              \
    return value;                                                                            \
  }
#define KILN_SEGMENT ((32 - width) << 8)
KILN_SHUFFLE(__shfl_sync, __nvvm_shfl_sync_idx_i32(mask, word, x, KILN_SEGMENT | 31), (own & -width) | (x & (width - 1)))
KILN_SHUFFLE(__shfl_up_sync, __nvvm_shfl_sync_up_i32(mask, word, x, KILN_SEGMENT), (own & (width - 1)) < x ? own : own - x)
KILN_SHUFFLE(__shfl_down_sync, __nvvm_shfl_sync_down_i32(mask, word, x, KILN_SEGMENT | 31), (own & (width - 1)) + x < width ? own + x : own)
KILN_SHUFFLE(__shfl_xor_sync, __nvvm_shfl_sync_bfly_i32(mask, word, x, KILN_SEGMENT | 31), (own ^ x) < (own & -width) + width ? own ^ x : own)
#undef KILN_SEGMENT
#undef KILN_SHUFFLE
#undef KILN_MOVE

// HIP's forms with no mask. On NVIDIA the whole warp takes part.
#ifdef __HIPCC__
#define __shfl(...) __shfl_sync(~0U, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(~0U, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(~0U, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(~0U, __VA_ARGS__)
#define __ballot(...) __ballot_sync(-1, __VA_ARGS__)
#define __any(...) __any_sync(~0U, __VA_ARGS__)
#define __all(...) __all_sync(~0U, __VA_ARGS__)
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z
#endif
