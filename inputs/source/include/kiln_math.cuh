// C's math, the fast intrinsics, and functions on bits.

#pragma once
#pragma clang system_header

// nvcc includes <math.h> unasked.
#define HUGE_VAL (__builtin_huge_val ())
#define HUGE_VALF (__builtin_huge_valf ())
#define INFINITY (__builtin_inff ())
#define NAN (__builtin_nanf (""))
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

// clang's own headers need no SDK, and make the code that they make with one.
#ifdef __HIP__
#include <__clang_hip_libdevice_declares.h>
// Its forms of these do not round as their names say.
#define __fadd_rn __kiln_clangs_fadd_rn
#define __fsub_rn __kiln_clangs_fsub_rn
#define __fmul_rn __kiln_clangs_fmul_rn
#define __dadd_rn __kiln_clangs_dadd_rn
#define __dsub_rn __kiln_clangs_dsub_rn
#define __dmul_rn __kiln_clangs_dmul_rn
#define __fdiv_rn __kiln_clangs_fdiv_rn
#define __frcp_rn __kiln_clangs_frcp_rn
#define __fsqrt_rn __kiln_clangs_fsqrt_rn
#define __frsqrt_rn __kiln_clangs_frsqrt_rn
#define __saturatef __kiln_clangs_saturatef
// In CUDA these make an int of what is narrower.
#ifndef __KILN_HIP__
#define min __kiln_clangs_min
#define max __kiln_clangs_max
#endif
#include <__clang_hip_math.h>
#ifndef __KILN_HIP__
#undef min
#undef max
KILN_INLINE int min(int x, int y) { return __builtin_elementwise_min(x, y); }
KILN_INLINE int max(int x, int y) { return __builtin_elementwise_max(x, y); }
#endif
#undef __fadd_rn
#undef __fsub_rn
#undef __fmul_rn
#undef __dadd_rn
#undef __dsub_rn
#undef __dmul_rn
#undef __fdiv_rn
#undef __frcp_rn
#undef __fsqrt_rn
#undef __frsqrt_rn
#undef __saturatef
#else
#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION 13000
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#pragma pop_macro("CUDA_VERSION")
#endif

// What they have for NVIDIA alone.
#ifdef __HIP__
// Through this, no option can fuse an operation with its neighbours. LLVM cannot compile its own
// llvm.arithmetic.fence for a uniform value.
template <class T>
KILN_INLINE T __kiln_apart(T x) {
  __asm__("" : "+v"(x));
  return x;
}
#define KILN_ROUNDED(name, operation)                                                                                     \
  KILN_INLINE float __f##name##_rn(float x, float y) { return __kiln_apart(__kiln_apart(x) operation __kiln_apart(y)); } \
  KILN_INLINE double __d##name##_rn(double x, double y) { return __kiln_apart(__kiln_apart(x) operation __kiln_apart(y)); }
KILN_ROUNDED(add, +) KILN_ROUNDED(sub, -) KILN_ROUNDED(mul, *)
#undef KILN_ROUNDED
// As doubles, these are out of reach of the options for precision.
KILN_INLINE float __fdiv_rn(float x, float y) { return __kiln_apart((double)x / y); }
KILN_INLINE float __frcp_rn(float x) { return __fdiv_rn(1, x); }
KILN_INLINE float __fsqrt_rn(float x) { return __kiln_apart(__builtin_sqrt(x)); }
KILN_INLINE float __frsqrt_rn(float x) { return __kiln_apart(1 / __builtin_sqrt(x)); }
KILN_INLINE float __saturatef(float x) { return x > 0 ? __builtin_fminf(x, 1) : 0; }

KILN_INLINE KILN_BY_LANGUAGE(int, unsigned) __popc(unsigned x) { return __builtin_popcount(x); }
KILN_INLINE KILN_BY_LANGUAGE(int, unsigned) __popcll(unsigned long long x) { return __builtin_popcountll(x); }
KILN_INLINE int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
KILN_INLINE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
KILN_INLINE KILN_BY_LANGUAGE(int, unsigned) __ffs(int x) { return __builtin_ffs(x); }
KILN_INLINE KILN_BY_LANGUAGE(int, unsigned) __ffsll(long long x) { return __builtin_ffsll(x); }
KILN_INLINE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
KILN_INLINE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
KILN_INLINE KILN_BY_LANGUAGE(unsigned, int) __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
KILN_INLINE int __mul24(int x, int y) { return (unsigned)(int)(_BitInt(24))x * (unsigned)(int)(_BitInt(24))y; }
KILN_INLINE int __mulhi(int x, int y) { return (long long)x * y >> 32; }
KILN_INLINE unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
KILN_INLINE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return (unsigned __int128)x * y >> 64; }
KILN_INLINE unsigned __byte_perm(unsigned x, unsigned y, unsigned s) {
  return __builtin_amdgcn_perm(y, x, (s & 7) | (s & 0x70) << 4 | (s & 0x700) << 8 | (s & 0x7000) << 12);
}
KILN_INLINE unsigned umin(unsigned x, unsigned y) { return x < y ? x : y; }
KILN_INLINE unsigned umax(unsigned x, unsigned y) { return x > y ? x : y; }

KILN_INLINE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
KILN_INLINE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
KILN_INLINE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
KILN_INLINE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
KILN_INLINE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
KILN_INLINE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

// These saturate and make 0 of a NaN, where a cast is undefined.
__device__ int __kiln_saturate(float) __asm__("llvm.fptosi.sat.i32.f32");
KILN_INLINE int __float2int_rn(float x) { return __kiln_saturate(__builtin_rintf(x)); }
KILN_INLINE int __float2int_rz(float x) { return __kiln_saturate(x); }
KILN_INLINE int __float2int_rd(float x) { return __kiln_saturate(__builtin_floorf(x)); }
KILN_INLINE int __float2int_ru(float x) { return __kiln_saturate(__builtin_ceilf(x)); }
__device__ unsigned __kiln_saturate_unsigned(float) __asm__("llvm.fptoui.sat.i32.f32");
KILN_INLINE unsigned __float2uint_rn(float x) { return __kiln_saturate_unsigned(__builtin_rintf(x)); }
KILN_INLINE unsigned __float2uint_rz(float x) { return __kiln_saturate_unsigned(x); }
KILN_INLINE float __int2float_rn(int x) { return x; }
KILN_INLINE float __uint2float_rn(unsigned x) { return x; }
#endif

// C++'s overloads. clang's need <cmath>, which takes longer to read than most kernels to compile.
// These are templates, so that they give way to those of <math.h>.

template <class... T>
struct __kiln_floats {};
template <>
struct __kiln_floats<float> { using Type = float; };
template <>
struct __kiln_floats<float, float> { using Type = float; };
template <>
struct __kiln_floats<float, float, float> { using Type = float; };
template <>
struct __kiln_floats<float, int*> { using Type = float; };
template <>
struct __kiln_floats<float, float, int*> { using Type = float; };
template <>
struct __kiln_floats<float, float*> { using Type = float; };
template <>
struct __kiln_floats<float, float*, float*> { using Type = void; };

#define KILN_MATH(name) \
  template <class... T> \
  KILN_INLINE typename __kiln_floats<T...>::Type name(T... x) { return name##f(x...); }
KILN_MATH(acos) KILN_MATH(acosh) KILN_MATH(asin) KILN_MATH(asinh) KILN_MATH(atan) KILN_MATH(atan2)
KILN_MATH(atanh) KILN_MATH(cbrt) KILN_MATH(ceil) KILN_MATH(copysign) KILN_MATH(cos) KILN_MATH(cosh)
KILN_MATH(erf) KILN_MATH(erfc) KILN_MATH(exp) KILN_MATH(exp2) KILN_MATH(expm1) KILN_MATH(fabs)
KILN_MATH(fdim) KILN_MATH(floor) KILN_MATH(fma) KILN_MATH(fmax) KILN_MATH(fmin) KILN_MATH(fmod)
KILN_MATH(frexp) KILN_MATH(hypot) KILN_MATH(lgamma) KILN_MATH(log) KILN_MATH(log10) KILN_MATH(log1p)
KILN_MATH(log2) KILN_MATH(logb) KILN_MATH(modf) KILN_MATH(nearbyint) KILN_MATH(nextafter)
KILN_MATH(pow) KILN_MATH(remainder) KILN_MATH(remquo) KILN_MATH(rint) KILN_MATH(round)
KILN_MATH(sin) KILN_MATH(sincos) KILN_MATH(sincospi) KILN_MATH(sinh) KILN_MATH(sqrt) KILN_MATH(tan)
KILN_MATH(tanh) KILN_MATH(tgamma) KILN_MATH(trunc)
// HIP computes these as doubles.
#if KILN_BY_LANGUAGE(1, 0)
KILN_MATH(cospi) KILN_MATH(cyl_bessel_i0) KILN_MATH(cyl_bessel_i1) KILN_MATH(erfcinv)
KILN_MATH(erfcx) KILN_MATH(erfinv) KILN_MATH(exp10) KILN_MATH(j0) KILN_MATH(j1) KILN_MATH(normcdf)
KILN_MATH(normcdfinv) KILN_MATH(rcbrt) KILN_MATH(rsqrt) KILN_MATH(sinpi) KILN_MATH(y0) KILN_MATH(y1)
template <class T>
KILN_INLINE typename __kiln_floats<T>::Type jn(int n, T x) { return jnf(n, x); }
template <class T>
KILN_INLINE typename __kiln_floats<T>::Type yn(int n, T x) { return ynf(n, x); }
#endif
#undef KILN_MATH

// Those of a float and an integer.
#define KILN_MATH(name, Integer) \
  template <class T>             \
  KILN_INLINE typename __kiln_floats<T>::Type name(T x, Integer n) { return name##f(x, n); }
KILN_MATH(ldexp, int) KILN_MATH(scalbn, int) KILN_MATH(scalbln, long)
#undef KILN_MATH

template <class... T>
struct __kiln_float_int {};
template <>
struct __kiln_float_int<float, int> { using Type = float; };
template <class... T>
KILN_INLINE typename __kiln_float_int<T...>::Type pow(T... x) { return powif(x...); }

// With the pack, a template of <cmath> is the more specialized.
#define KILN_CLASS(name)             \
  template <class T, class... None> \
  KILN_INLINE bool name(T x, None...) { return __builtin_##name(x); }
KILN_CLASS(isfinite) KILN_CLASS(isinf) KILN_CLASS(isnan) KILN_CLASS(signbit)
#undef KILN_CLASS

// Or else the functions for int would take them. CUDA compares a signed and an unsigned number as
// unsigned. HIP compares their values, as doubles; here the result stays an integer that holds it.
template <class T, class U, class Common = decltype(T() + U()),
          bool = KILN_BY_LANGUAGE(false, __is_unsigned(Common) && (__is_signed(T) || __is_signed(U)))>
struct __kiln_order {
  KILN_INLINE __host__ Common Least(Common x, Common y) { return __builtin_elementwise_min(x, y); }
  KILN_INLINE __host__ Common Most(Common x, Common y) { return __builtin_elementwise_max(x, y); }
};
template <class T, class U, class Common>
struct __kiln_order<T, U, Common, true> {
  KILN_INLINE __host__ __make_signed(Common) Least(T x, U y) { return x < 0 || (y >= 0 && x < y) ? x : y; }
  KILN_INLINE __host__ Common Most(T x, U y) { return x < 0 || (y >= 0 && x < y) ? y : x; }
};
template <class T, class U>
KILN_INLINE __host__ auto min(T x, U y) -> decltype(__kiln_order<T, U>::Least(x, y)) { return __kiln_order<T, U>::Least(x, y); }
template <class T, class U>
KILN_INLINE __host__ auto max(T x, U y) -> decltype(__kiln_order<T, U>::Most(x, y)) { return __kiln_order<T, U>::Most(x, y); }
KILN_INLINE float abs(float x) { return __builtin_fabsf(x); }
KILN_INLINE double abs(double x) { return __builtin_fabs(x); }
KILN_INLINE long abs(long x) { return __builtin_labs(x); }
KILN_INLINE long long abs(long long x) { return __builtin_llabs(x); }
