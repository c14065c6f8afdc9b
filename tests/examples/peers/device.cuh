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

template <int kControl, int kRows, typename T>
__device__ T Move(T value, T otherwise) {
  return __builtin_amdgcn_update_dpp(otherwise, value, kControl, kRows, 15,
                                     false);
}

// With DPP, for a whole wave. `neutral` gives what leaves a value as it is.
template <typename T, typename Combine, typename Neutral>
__device__ T WaveScan(T value, Combine combine, Neutral neutral) {
  value = combine(Move<0x111, 15>(value, neutral(value)), value);
  value = combine(Move<0x112, 15>(value, neutral(value)), value);
  value = combine(Move<0x114, 15>(value, neutral(value)), value);
  value = combine(Move<0x118, 15>(value, neutral(value)), value);
#if WAVE_SIZE == 64
  value = combine(Move<0x142, 10>(value, neutral(value)), value);
  return combine(Move<0x143, 12>(value, neutral(value)), value);
#else
  const int bits = __builtin_bit_cast(int, value);
  const T other = __builtin_bit_cast(
      T, __builtin_amdgcn_permlanex16(bits, bits, -1, -1, false, false));
  return combine(Move<0xe4, 10>(other, neutral(value)), value);
#endif
}

template <typename T>
__device__ T LastLane(T value) {
  return __builtin_bit_cast(
      T, __builtin_amdgcn_readlane(__builtin_bit_cast(int, value), kLanes - 1));
}

template <typename T>
__device__ T RunningSum(T value) {
  return WaveScan(value, [](T a, T b) { return a + b; }, [](T) { return T{}; });
}

template <typename T>
__device__ T WaveSum(T value) {
  return LastLane(RunningSum(value));
}

__device__ float WaveMax(float value) {
  return LastLane(WaveScan(
      value, [](float a, float b) { return __builtin_fmaxf(a, b); },
      [](float own) { return own; }));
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

__device__ int RunningSum(int value) {
  for (unsigned distance = 1; distance < kLanes; distance *= 2) {
    const int below = __nvvm_shfl_sync_up_i32(~0U, value, distance, 0);
    if (ThreadX() % kLanes >= distance) value += below;
  }
  return value;
}

__device__ int WaveSum(int value) { return __nvvm_redux_sync_add(value, ~0U); }

__device__ float WaveSum(float value) {
  for (unsigned half = kLanes / 2; half > 0; half /= 2)
    value += __nvvm_shfl_sync_bfly_f32(~0U, value, half, 31);
  return value;
}

__device__ float WaveMax(float value) {
  for (unsigned half = kLanes / 2; half > 0; half /= 2) {
    value =
        __builtin_fmaxf(value, __nvvm_shfl_sync_bfly_f32(~0U, value, half, 31));
  }
  return value;
}

#endif

#endif  // KILN_TESTS_EXAMPLES_PEERS_DEVICE_CUH_
