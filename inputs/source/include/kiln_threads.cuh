// Where a thread is, and how it meets the others of its block.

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

#ifdef __HIPCC__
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

// Barriers and fences. clang has NVIDIA's.

#ifdef __HIP__
KILN_INLINE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
KILN_INLINE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
KILN_INLINE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
KILN_INLINE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
extern "C" __device__ int __ockl_wgred_add_i32(int);
extern "C" __device__ int __ockl_wgred_and_i32(int);
extern "C" __device__ int __ockl_wgred_or_i32(int);
KILN_INLINE int __syncthreads_count(int predicate) { return __syncthreads(), __ockl_wgred_add_i32(!!predicate); }
KILN_INLINE int __syncthreads_and(int predicate) { return __syncthreads(), __ockl_wgred_and_i32(!!predicate); }
KILN_INLINE int __syncthreads_or(int predicate) { return __syncthreads(), __ockl_wgred_or_i32(!!predicate); }
#endif
