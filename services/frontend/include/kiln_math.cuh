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
#include <__clang_hip_math.h>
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
KILN_INLINE int __popc(unsigned x) { return __builtin_popcount(x); }
KILN_INLINE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
KILN_INLINE int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
KILN_INLINE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
KILN_INLINE int __ffs(int x) { return __builtin_ffs(x); }
KILN_INLINE int __ffsll(long long x) { return __builtin_ffsll(x); }
KILN_INLINE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
KILN_INLINE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
KILN_INLINE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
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
struct __kiln_floats<float, float*> { using Type = float; };
template <>
struct __kiln_floats<float, float*, float*> { using Type = void; };

#define KILN_MATH(name) \
  template <class... T> \
  KILN_INLINE typename __kiln_floats<T...>::Type name(T... x) { return name##f(x...); }
KILN_MATH(acos) KILN_MATH(acosh) KILN_MATH(asin) KILN_MATH(asinh) KILN_MATH(atan)
KILN_MATH(atan2) KILN_MATH(atanh) KILN_MATH(cbrt) KILN_MATH(ceil) KILN_MATH(copysign)
KILN_MATH(cos) KILN_MATH(cosh) KILN_MATH(cospi) KILN_MATH(erf) KILN_MATH(erfc)
KILN_MATH(erfinv) KILN_MATH(exp) KILN_MATH(exp10) KILN_MATH(exp2) KILN_MATH(expm1)
KILN_MATH(fabs) KILN_MATH(fdim) KILN_MATH(floor) KILN_MATH(fma) KILN_MATH(fmax)
KILN_MATH(fmin) KILN_MATH(fmod) KILN_MATH(frexp) KILN_MATH(hypot)
KILN_MATH(lgamma) KILN_MATH(log) KILN_MATH(log10) KILN_MATH(log1p) KILN_MATH(log2)
KILN_MATH(logb) KILN_MATH(modf) KILN_MATH(nearbyint) KILN_MATH(nextafter)
KILN_MATH(normcdf) KILN_MATH(pow) KILN_MATH(remainder) KILN_MATH(rint) KILN_MATH(round)
KILN_MATH(rsqrt) KILN_MATH(sin) KILN_MATH(sincos) KILN_MATH(sinh)
KILN_MATH(sinpi) KILN_MATH(sqrt) KILN_MATH(tan) KILN_MATH(tanh) KILN_MATH(tgamma)
KILN_MATH(trunc)
#undef KILN_MATH

template <class... T>
struct __kiln_float_int {};
template <>
struct __kiln_float_int<float, int> { using Type = float; };

#define KILN_MATH(name, single) \
  template <class... T>         \
  KILN_INLINE typename __kiln_float_int<T...>::Type name(T... x) { return single(x...); }
KILN_MATH(ldexp, ldexpf) KILN_MATH(pow, powif) KILN_MATH(scalbn, scalbnf)
#undef KILN_MATH

// With the pack, a template of <cmath> is the more specialized.
#define KILN_CLASS(name)             \
  template <class T, class... None> \
  KILN_INLINE bool name(T x, None...) { return __builtin_##name(x); }
KILN_CLASS(isfinite) KILN_CLASS(isinf) KILN_CLASS(isnan) KILN_CLASS(signbit)
#undef KILN_CLASS

// Or else the functions for int would take them.
template <class T, class U>
KILN_INLINE __host__ auto min(T x, U y) -> decltype(x + y) {
  return __builtin_elementwise_min(decltype(x + y)(x), decltype(x + y)(y));
}
template <class T, class U>
KILN_INLINE __host__ auto max(T x, U y) -> decltype(x + y) {
  return __builtin_elementwise_max(decltype(x + y)(x), decltype(x + y)(y));
}
KILN_INLINE float abs(float x) { return __builtin_fabsf(x); }
KILN_INLINE double abs(double x) { return __builtin_fabs(x); }
KILN_INLINE long abs(long x) { return __builtin_labs(x); }
KILN_INLINE long long abs(long long x) { return __builtin_llabs(x); }
