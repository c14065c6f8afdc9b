// What the kernels need of CUDA's and HIP's headers, from clang's builtins.

#ifndef KILN_TESTS_EXAMPLES_PEERS_DEVICE_CUH_
#define KILN_TESTS_EXAMPLES_PEERS_DEVICE_CUH_

#define __global__ extern "C" __attribute__((global))
#define __device__ inline __attribute__((device))
#define __shared__ __attribute__((shared))

// WAVE_SIZE comes from the command line.
constexpr unsigned kLanes = WAVE_SIZE;

#ifdef __HIP__

#define __launch_bounds__(n) __attribute__((amdgpu_flat_work_group_size(1, n)))

extern "C" __attribute__((device, const)) float __ocml_exp_f32(float);
extern "C" __attribute__((device, const)) unsigned long __ockl_get_num_groups(
    unsigned);

__device__ unsigned ThreadX() { return __builtin_amdgcn_workitem_id_x(); }
__device__ unsigned ThreadY() { return __builtin_amdgcn_workitem_id_y(); }
__device__ unsigned BlockX() { return __builtin_amdgcn_workgroup_id_x(); }
__device__ unsigned BlockY() { return __builtin_amdgcn_workgroup_id_y(); }
__device__ unsigned BlockSize() { return __builtin_amdgcn_workgroup_size_x(); }
__device__ unsigned GridSize() { return __ockl_get_num_groups(0); }
__device__ float Exp(float x) { return __ocml_exp_f32(x); }

__device__ void Barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

template <typename T>
__device__ void AtomicAdd(T* address, T value) {
  __hip_atomic_fetch_add(address, value, __ATOMIC_RELAXED,
                         __HIP_MEMORY_SCOPE_AGENT);
}

__device__ unsigned Lane() {
  const unsigned low = __builtin_amdgcn_mbcnt_lo(~0U, 0);
  return kLanes == 32 ? low : __builtin_amdgcn_mbcnt_hi(~0U, low);
}

template <typename T>
__device__ T Shuffle(T value, unsigned lane) {
  return __builtin_bit_cast(
      T,
      __builtin_amdgcn_ds_bpermute(lane << 2, __builtin_bit_cast(int, value)));
}

__device__ int ShuffleUp(int value, unsigned n) {
  return Shuffle(value, Lane() < n ? Lane() : Lane() - n);
}

__device__ float ShuffleDown(float value, unsigned n) {
  return Shuffle(value, Lane() + n >= kLanes ? Lane() : Lane() + n);
}

__device__ float ShuffleXor(float value, unsigned n) {
  return Shuffle(value, Lane() ^ n);
}

#else

#define __launch_bounds__(n) __attribute__((launch_bounds(n)))

extern "C" __attribute__((device)) float __nv_expf(float);

__device__ unsigned ThreadX() { return __nvvm_read_ptx_sreg_tid_x(); }
__device__ unsigned ThreadY() { return __nvvm_read_ptx_sreg_tid_y(); }
__device__ unsigned BlockX() { return __nvvm_read_ptx_sreg_ctaid_x(); }
__device__ unsigned BlockY() { return __nvvm_read_ptx_sreg_ctaid_y(); }
__device__ unsigned BlockSize() { return __nvvm_read_ptx_sreg_ntid_x(); }
__device__ unsigned GridSize() { return __nvvm_read_ptx_sreg_nctaid_x(); }
__device__ float Exp(float x) { return __nv_expf(x); }
__device__ void Barrier() { __syncthreads(); }

__device__ void AtomicAdd(int* address, int value) {
  __nvvm_atom_add_gen_i(address, value);
}

__device__ void AtomicAdd(float* address, float value) {
  __nvvm_atom_add_gen_f(address, value);
}

__device__ int Shuffle(int value, unsigned lane) {
  return __nvvm_shfl_sync_idx_i32(~0U, value, lane, 31);
}

__device__ int ShuffleUp(int value, unsigned n) {
  return __nvvm_shfl_sync_up_i32(~0U, value, n, 0);
}

__device__ float ShuffleDown(float value, unsigned n) {
  return __nvvm_shfl_sync_down_f32(~0U, value, n, 31);
}

__device__ float ShuffleXor(float value, unsigned n) {
  return __nvvm_shfl_sync_bfly_f32(~0U, value, n, 31);
}

#endif

#endif  // KILN_TESTS_EXAMPLES_PEERS_DEVICE_CUH_
