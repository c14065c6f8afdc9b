// A float of 16 bits and its pair, under the names that the including header has defined:
//
//   KILN_ONE, KILN_TWO   the structs
//   KILN_NATIVE          clang's type
//   KILN_NAME(a, b)      a, the type's name in functions such as __float2half, and b

#pragma clang system_header

#define KILN_BOTH __host__ __device__ __forceinline__ __attribute__((nodebug))
#define KILN_DEVICE static __device__ __forceinline__ __attribute__((nodebug))

struct alignas(2) KILN_ONE {
  KILN_ONE() = default;
  template <class T, class = char[__is_arithmetic(T) || __is_enum(T) ? 1 : -1]>
  KILN_BOTH constexpr KILN_ONE(T value) : __x((KILN_NATIVE)value) {}
  KILN_BOTH constexpr operator float() const { return __x; }
  KILN_NATIVE __x;
};

struct alignas(4) KILN_TWO {
  KILN_TWO() = default;
  KILN_BOTH constexpr KILN_TWO(KILN_ONE low, KILN_ONE high) : x(low), y(high) {}
  KILN_ONE x, y;
};

// A pair is computed as a vector, for which the chips have instructions.
typedef KILN_NATIVE KILN_NAME(__kiln_, s) __attribute__((ext_vector_type(2)));
#define KILN_VECTOR(pair) (KILN_NAME(__kiln_, s){(pair).x.__x, (pair).y.__x})
static KILN_BOTH KILN_TWO __kiln_pair(KILN_NAME(__kiln_, s) v) { return {v.x, v.y}; }

// Conversions, which round to the nearest.

static KILN_BOTH KILN_ONE KILN_NAME(__float2, )(float x) { return x; }
static KILN_BOTH KILN_ONE KILN_NAME(__float2, _rn)(float x) { return x; }
static KILN_BOTH KILN_ONE KILN_NAME(__double2, )(double x) { return x; }
static KILN_BOTH KILN_ONE KILN_NAME(__int2, _rn)(int x) { return (double)x; }
static KILN_BOTH KILN_ONE KILN_NAME(__uint2, _rn)(unsigned x) { return (double)x; }
static KILN_BOTH KILN_ONE KILN_NAME(__short2, _rn)(short x) { return (float)x; }
static KILN_BOTH KILN_ONE KILN_NAME(__ushort2, _rn)(unsigned short x) { return (float)x; }
static KILN_BOTH float KILN_NAME(__, 2float)(KILN_ONE a) { return a; }
KILN_DEVICE int KILN_NAME(__, 2int_rn)(KILN_ONE a) { return __float2int_rn(a); }
KILN_DEVICE int KILN_NAME(__, 2int_rz)(KILN_ONE a) { return __float2int_rz(a); }
static KILN_BOTH short KILN_NAME(__, _as_short)(KILN_ONE a) { return __builtin_bit_cast(short, a); }
static KILN_BOTH unsigned short KILN_NAME(__, _as_ushort)(KILN_ONE a) { return __builtin_bit_cast(unsigned short, a); }
static KILN_BOTH KILN_ONE KILN_NAME(__short_as_, )(short bits) { return __builtin_bit_cast(KILN_ONE, bits); }
static KILN_BOTH KILN_ONE KILN_NAME(__ushort_as_, )(unsigned short bits) { return __builtin_bit_cast(KILN_ONE, bits); }

static KILN_BOTH KILN_TWO KILN_NAME(make_, 2)(KILN_ONE low, KILN_ONE high) { return {low, high}; }
static KILN_BOTH KILN_TWO KILN_NAME(__halves2, 2)(KILN_ONE low, KILN_ONE high) { return {low, high}; }
static KILN_BOTH KILN_TWO KILN_NAME(__floats2, 2_rn)(float low, float high) { return {low, high}; }
static KILN_BOTH KILN_TWO KILN_NAME(__float2, 2_rn)(float x) { return {x, x}; }
static KILN_BOTH KILN_TWO KILN_NAME(__float22, 2_rn)(float2 v) { return {v.x, v.y}; }
static KILN_BOTH float2 KILN_NAME(__, 22float2)(KILN_TWO a) { return {a.x, a.y}; }
static KILN_BOTH KILN_ONE KILN_NAME(__low2, )(KILN_TWO a) { return a.x; }
static KILN_BOTH KILN_ONE KILN_NAME(__high2, )(KILN_TWO a) { return a.y; }
static KILN_BOTH KILN_TWO KILN_NAME(__low2, 2)(KILN_TWO a) { return {a.x, a.x}; }
static KILN_BOTH KILN_TWO KILN_NAME(__high2, 2)(KILN_TWO a) { return {a.y, a.y}; }
static KILN_BOTH KILN_TWO KILN_NAME(__lows2, 2)(KILN_TWO a, KILN_TWO b) { return {a.x, b.x}; }
static KILN_BOTH KILN_TWO KILN_NAME(__highs2, 2)(KILN_TWO a, KILN_TWO b) { return {a.y, b.y}; }
static KILN_BOTH KILN_TWO __lowhigh2highlow(KILN_TWO a) { return {a.y, a.x}; }
static KILN_BOTH float __low2float(KILN_TWO a) { return a.x; }
static KILN_BOTH float __high2float(KILN_TWO a) { return a.y; }

// Arithmetic.

#define KILN_BINARY(one, two, operation)                                                                               \
  static KILN_BOTH KILN_ONE one(KILN_ONE a, KILN_ONE b) { return (KILN_NATIVE)(a.__x operation b.__x); }               \
  static KILN_BOTH KILN_TWO two(KILN_TWO a, KILN_TWO b) { return __kiln_pair(KILN_VECTOR(a) operation KILN_VECTOR(b)); } \
  static KILN_BOTH KILN_ONE operator operation(KILN_ONE a, KILN_ONE b) { return one(a, b); }                           \
  static KILN_BOTH KILN_TWO operator operation(KILN_TWO a, KILN_TWO b) { return two(a, b); }                           \
  static KILN_BOTH KILN_ONE& operator operation##=(KILN_ONE& a, KILN_ONE b) { return a = one(a, b); }                  \
  static KILN_BOTH KILN_TWO& operator operation##=(KILN_TWO& a, KILN_TWO b) { return a = two(a, b); }
KILN_BINARY(__hadd, __hadd2, +) KILN_BINARY(__hsub, __hsub2, -) KILN_BINARY(__hmul, __hmul2, *) KILN_BINARY(__hdiv, __h2div, /)
#undef KILN_BINARY

static KILN_BOTH KILN_ONE __hneg(KILN_ONE a) { return (KILN_NATIVE)-a.__x; }
static KILN_BOTH KILN_TWO __hneg2(KILN_TWO a) { return __kiln_pair(-KILN_VECTOR(a)); }
static KILN_BOTH KILN_ONE operator-(KILN_ONE a) { return __hneg(a); }
static KILN_BOTH KILN_TWO operator-(KILN_TWO a) { return __hneg2(a); }
static KILN_BOTH KILN_ONE operator+(KILN_ONE a) { return a; }
static KILN_BOTH KILN_TWO operator+(KILN_TWO a) { return a; }
static KILN_BOTH KILN_ONE __habs(KILN_ONE a) { return __builtin_elementwise_abs(a.__x); }
static KILN_BOTH KILN_TWO __habs2(KILN_TWO a) { return __kiln_pair(__builtin_elementwise_abs(KILN_VECTOR(a))); }
static KILN_BOTH KILN_ONE __hfma(KILN_ONE a, KILN_ONE b, KILN_ONE c) { return __builtin_elementwise_fma(a.__x, b.__x, c.__x); }
static KILN_BOTH KILN_TWO __hfma2(KILN_TWO a, KILN_TWO b, KILN_TWO c) {
  return __kiln_pair(__builtin_elementwise_fma(KILN_VECTOR(a), KILN_VECTOR(b), KILN_VECTOR(c)));
}

// A NaN gives way to a number, and -0 is less than +0.
#define KILN_EXTREME(name, builtin)                                                         \
  static KILN_BOTH KILN_ONE name(KILN_ONE a, KILN_ONE b) { return builtin(a.__x, b.__x); } \
  static KILN_BOTH KILN_TWO name##2(KILN_TWO a, KILN_TWO b) { return __kiln_pair(builtin(KILN_VECTOR(a), KILN_VECTOR(b))); }
KILN_EXTREME(__hmin, __builtin_elementwise_minimumnum) KILN_EXTREME(__hmax, __builtin_elementwise_maximumnum)
#undef KILN_EXTREME

// Comparisons. With a NaN, those that have a name are false.

#define KILN_COMPARE(name, operation)                                                                  \
  static KILN_BOTH bool operator operation(KILN_ONE a, KILN_ONE b) { return a.__x operation b.__x; } \
  static KILN_BOTH bool name(KILN_ONE a, KILN_ONE b) { return a operation b && a == a && b == b; }   \
  static KILN_BOTH KILN_TWO name##2(KILN_TWO a, KILN_TWO b) { return {(float)name(a.x, b.x), (float)name(a.y, b.y)}; }
KILN_COMPARE(__heq, ==) KILN_COMPARE(__hne, !=) KILN_COMPARE(__hlt, <) KILN_COMPARE(__hle, <=) KILN_COMPARE(__hgt, >) KILN_COMPARE(__hge, >=)
#undef KILN_COMPARE
static KILN_BOTH bool __hisnan(KILN_ONE a) { return a != a; }
static KILN_BOTH int __hisinf(KILN_ONE a) { return __builtin_isinf_sign((float)a); }

// Math, by way of float.

#define KILN_MATH(name, value)                                                       \
  KILN_DEVICE KILN_ONE h##name(KILN_ONE a) { const float x = a; return value; } \
  KILN_DEVICE KILN_TWO h2##name(KILN_TWO a) { return {h##name(a.x), h##name(a.y)}; }
KILN_MATH(ceil, ceilf(x)) KILN_MATH(cos, cosf(x)) KILN_MATH(exp, expf(x)) KILN_MATH(exp10, exp10f(x))
KILN_MATH(exp2, exp2f(x)) KILN_MATH(floor, floorf(x)) KILN_MATH(log, logf(x)) KILN_MATH(log10, log10f(x))
KILN_MATH(log2, log2f(x)) KILN_MATH(rcp, 1 / x) KILN_MATH(rint, rintf(x)) KILN_MATH(rsqrt, rsqrtf(x))
KILN_MATH(sin, sinf(x)) KILN_MATH(sqrt, sqrtf(x)) KILN_MATH(tanh, tanhf(x)) KILN_MATH(trunc, truncf(x))
#undef KILN_MATH

// That of a pair is atomic for each of the two.
KILN_DEVICE KILN_ONE atomicAdd(KILN_ONE* address, KILN_ONE value) { return atomicAdd(&address->__x, value.__x); }
KILN_DEVICE KILN_TWO atomicAdd(KILN_TWO* address, KILN_TWO value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}

#undef KILN_BOTH
#undef KILN_DEVICE
#undef KILN_NAME
#undef KILN_NATIVE
#undef KILN_ONE
#undef KILN_TWO
#undef KILN_VECTOR
