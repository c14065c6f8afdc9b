// What a CUDA or HIP kernel takes for granted, for either vendor and with no SDK: the keywords, the
// built-in variables, the common device functions, and C's math.

#pragma once
#pragma clang system_header

#include <stddef.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

#ifdef __HIP__
#define __launch_bounds__(threads, ...) \
  __attribute__((amdgpu_flat_work_group_size(1, threads) __VA_OPT__(, amdgpu_waves_per_eu(__VA_ARGS__))))
#else
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __grid_constant__ __attribute__((grid_constant))
#endif

#define KILN_INLINE static __device__ __forceinline__ __attribute__((nodebug))

// Vectors.

#define KILN_VECTORS(name, T)                                                            \
  struct name##1 { T x; };                                                               \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                     \
  struct name##3 { T x, y, z; };                                                         \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };          \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                  \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                          \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                  \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
KILN_VECTORS(char, signed char)
KILN_VECTORS(uchar, unsigned char)
KILN_VECTORS(short, short)
KILN_VECTORS(ushort, unsigned short)
KILN_VECTORS(int, int)
KILN_VECTORS(uint, unsigned)
KILN_VECTORS(longlong, long long)
KILN_VECTORS(ulonglong, unsigned long long)
KILN_VECTORS(float, float)
KILN_VECTORS(double, double)
#undef KILN_VECTORS

struct dim3 {
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};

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
static constexpr int warpSize = __KILN_WAVE_SIZE__;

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
KILN_INLINE unsigned long long __ballot_sync(unsigned long long, int predicate) {
  return warpSize == 32 ? __builtin_amdgcn_uicmp(predicate, 0, 33) & ~0U : __builtin_amdgcn_uicmp(predicate, 0, 33);
}
KILN_INLINE int __kiln_lane() { return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)); }
KILN_INLINE int __kiln_read_lane(unsigned long long, int word, int lane) {
  return __builtin_amdgcn_ds_bpermute(4 * lane, word);
}
#else
static constexpr int warpSize = 32;

KILN_INLINE void __syncwarp(unsigned mask = -1) { __nvvm_bar_warp_sync(mask); }
KILN_INLINE void __threadfence_block() { __nvvm_membar_cta(); }
KILN_INLINE void __threadfence() { __nvvm_membar_gl(); }
KILN_INLINE void __threadfence_system() { __nvvm_membar_sys(); }
KILN_INLINE unsigned __ballot_sync(unsigned mask, int predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }
#endif

KILN_INLINE int __any_sync(unsigned long long mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
KILN_INLINE int __all_sync(unsigned long long mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }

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

// Atomics, which are relaxed and reach the whole device.

template <class T>
struct __kiln_same { using Type = T; };

// For NVIDIA, clang drops the scope. Such an update is written as seq_cst there: see "Atomics on
// NVIDIA" in docs/compiling.md.
#ifdef __HIP__
#define KILN_ORDER __ATOMIC_RELAXED
#else
#define KILN_ORDER __ATOMIC_SEQ_CST
#endif

#define KILN_ATOMIC(name, builtin)                                                       \
  template <class T>                                                                     \
  KILN_INLINE T name(T* address, typename __kiln_same<T>::Type value) {                  \
    return builtin(address, value, KILN_ORDER, __MEMORY_SCOPE_DEVICE);                   \
  }
KILN_ATOMIC(atomicAdd, __scoped_atomic_fetch_add)
KILN_ATOMIC(atomicSub, __scoped_atomic_fetch_sub)
KILN_ATOMIC(atomicMin, __scoped_atomic_fetch_min)
KILN_ATOMIC(atomicMax, __scoped_atomic_fetch_max)
KILN_ATOMIC(atomicAnd, __scoped_atomic_fetch_and)
KILN_ATOMIC(atomicOr, __scoped_atomic_fetch_or)
KILN_ATOMIC(atomicXor, __scoped_atomic_fetch_xor)
#undef KILN_ATOMIC

template <class T>
KILN_INLINE T atomicExch(T* address, typename __kiln_same<T>::Type value) {
  T old;
  __scoped_atomic_exchange(address, &value, &old, KILN_ORDER, __MEMORY_SCOPE_DEVICE);
  return old;
}
#undef KILN_ORDER

template <class T>
KILN_INLINE T atomicCAS(T* address, typename __kiln_same<T>::Type old, typename __kiln_same<T>::Type value) {
  __scoped_atomic_compare_exchange_n(address, &old, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  return old;
}

// Integers and bits.

template <class T>
KILN_INLINE T __ldg(const T* address) { return *address; }
KILN_INLINE int __popc(unsigned x) { return __builtin_popcount(x); }
KILN_INLINE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
KILN_INLINE int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
KILN_INLINE int __ffs(int x) { return __builtin_ffs(x); }
KILN_INLINE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
KILN_INLINE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
KILN_INLINE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
KILN_INLINE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }

template <class T, class U>
KILN_INLINE auto min(T x, U y) -> decltype(x + y) { return __builtin_elementwise_min(decltype(x + y)(x), decltype(x + y)(y)); }
template <class T, class U>
KILN_INLINE auto max(T x, U y) -> decltype(x + y) { return __builtin_elementwise_max(decltype(x + y)(x), decltype(x + y)(y)); }
KILN_INLINE int abs(int x) { return __builtin_abs(x); }

// Math. Kiln supplies C's functions. The overloads for float are templates, so that they give way
// to those of <math.h>.

template <class... T>
struct __kiln_floats {};
template <>
struct __kiln_floats<float> { using Type = float; };
template <>
struct __kiln_floats<float, float> { using Type = float; };
template <>
struct __kiln_floats<float, float, float> { using Type = float; };

#define KILN_MATH(name, ...)                                                        \
  namespace __kiln_double { using T = double; extern "C" __device__ T name(__VA_ARGS__) noexcept; }  \
  namespace __kiln_float { using T = float; extern "C" __device__ T name##f(__VA_ARGS__) noexcept; } \
  using __kiln_double::name;                                                        \
  using __kiln_float::name##f;                                                      \
  template <class... T>                                                             \
  KILN_INLINE typename __kiln_floats<T...>::Type name(T... x) { return name##f(x...); }
KILN_MATH(acos, T) KILN_MATH(acosh, T) KILN_MATH(asin, T) KILN_MATH(asinh, T) KILN_MATH(atan, T)
KILN_MATH(atanh, T) KILN_MATH(cbrt, T) KILN_MATH(ceil, T) KILN_MATH(cos, T) KILN_MATH(cosh, T)
KILN_MATH(cospi, T) KILN_MATH(erf, T) KILN_MATH(erfc, T) KILN_MATH(exp, T) KILN_MATH(exp10, T)
KILN_MATH(exp2, T) KILN_MATH(expm1, T) KILN_MATH(fabs, T) KILN_MATH(floor, T) KILN_MATH(lgamma, T)
KILN_MATH(log, T) KILN_MATH(log10, T) KILN_MATH(log1p, T) KILN_MATH(log2, T) KILN_MATH(logb, T)
KILN_MATH(nearbyint, T) KILN_MATH(rint, T) KILN_MATH(round, T) KILN_MATH(rsqrt, T) KILN_MATH(sin, T)
KILN_MATH(sinh, T) KILN_MATH(sinpi, T) KILN_MATH(sqrt, T) KILN_MATH(tan, T) KILN_MATH(tanh, T)
KILN_MATH(tgamma, T) KILN_MATH(trunc, T)
KILN_MATH(atan2, T, T) KILN_MATH(copysign, T, T) KILN_MATH(fdim, T, T) KILN_MATH(fmax, T, T)
KILN_MATH(fmin, T, T) KILN_MATH(fmod, T, T) KILN_MATH(hypot, T, T) KILN_MATH(nextafter, T, T)
KILN_MATH(pow, T, T) KILN_MATH(remainder, T, T) KILN_MATH(fma, T, T, T)
KILN_MATH(ldexp, T, int) KILN_MATH(frexp, T, int*) KILN_MATH(modf, T, T*)
#undef KILN_MATH

extern "C" __device__ void sincos(double, double*, double*) noexcept;
extern "C" __device__ void sincosf(float, float*, float*) noexcept;
extern "C" __device__ int printf(const char*, ...);

// Only NVIDIA's driver supplies these, but <new> names them on both sides.
extern "C" __device__ void* malloc(size_t) noexcept;
extern "C" __device__ void free(void*) noexcept;

// Or else the function for int would take them.
KILN_INLINE float abs(float x) { return __builtin_fabsf(x); }
KILN_INLINE double abs(double x) { return __builtin_fabs(x); }
KILN_INLINE long abs(long x) { return __builtin_labs(x); }
KILN_INLINE long long abs(long long x) { return __builtin_llabs(x); }

#undef KILN_INLINE
