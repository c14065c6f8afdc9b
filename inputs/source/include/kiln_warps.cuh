// Votes, shuffles, matches and reductions. In CUDA a warp has 32 lanes, so one of AMD's waves may
// hold two. In HIP it is the whole wave.

#pragma once
#pragma clang system_header

static constexpr int warpSize = KILN_BY_LANGUAGE(32, __AMDGCN_WAVEFRONT_SIZE__);
typedef KILN_BY_LANGUAGE(unsigned, unsigned long long) __kiln_lanes;

// A mask as an argument.
#if defined(__KILN_HIP__) && __AMDGCN_WAVEFRONT_SIZE__ == 64
struct __kiln_mask {
  __device__ constexpr __kiln_mask(unsigned)
      __attribute__((diagnose_if(true, "a wave has 64 lanes here, and this mask 32 bits: give it 64, as in ~0ULL, or name the file .cu for warps of 32", "error")))
      : lanes() {}
  template <class T>
  __device__ constexpr __kiln_mask(T lanes) : lanes(lanes) {}
  __device__ constexpr operator unsigned long long() const { return lanes; }
  unsigned long long lanes;
};
#else
typedef unsigned long long __kiln_mask;
#endif

// As with the SDKs' overloads, what is narrower than an int becomes one.
template <class T>
__device__ __host__ auto __kiln_promote(T value, int) -> decltype(+value);
template <class T>
__device__ __host__ T __kiln_promote(T value, ...);
#define KILN_PROMOTED(value) decltype(__kiln_promote(value, 0))

// Votes.

#ifdef __HIP__
#include "kiln_wave.cuh"

// The lane of the wave at which the warp starts.
KILN_INLINE int __kiln_warp_start() { return warpSize < __AMDGCN_WAVEFRONT_SIZE__ ? __kiln_wave_lane() & 32 : 0; }
KILN_INLINE __kiln_lanes __kiln_in_warp(unsigned long long lanes) { return lanes >> __kiln_warp_start(); }

KILN_INLINE void __syncwarp(__kiln_mask = -1) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
KILN_INLINE __kiln_lanes __activemask() { return __kiln_in_warp(__kiln_wave_ballot(true)); }
KILN_INLINE __kiln_lanes __ballot_sync(__kiln_mask mask, int predicate) { return __kiln_in_warp(__kiln_wave_ballot(predicate)) & mask; }
KILN_INLINE int __any_sync(__kiln_mask mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
KILN_INLINE int __all_sync(__kiln_mask mask, int predicate) { return !__any_sync(mask, !predicate); }
KILN_INLINE int __uni_sync(__kiln_mask mask, int predicate) { return __all_sync(mask, predicate) | !__any_sync(mask, predicate); }
#else
KILN_INLINE void __syncwarp(__kiln_mask mask = -1) { __nvvm_bar_warp_sync(mask); }
KILN_INLINE unsigned __activemask() { return __nvvm_activemask(); }
KILN_INLINE unsigned __ballot_sync(__kiln_mask mask, int predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }
KILN_INLINE int __any_sync(__kiln_mask mask, int predicate) { return __nvvm_vote_any_sync(mask, predicate); }
KILN_INLINE int __all_sync(__kiln_mask mask, int predicate) { return __nvvm_vote_all_sync(mask, predicate); }
KILN_INLINE int __uni_sync(__kiln_mask mask, int predicate) { return __nvvm_vote_uni_sync(mask, predicate); }
#endif

// Shuffles. `mode` and `clamp` are PTX's. `lane` is the source in the wave, given `own`, `x` and
// `width`; in CUDA only five bits of `x` count.

#if !defined(__HIP__)
#define KILN_MOVE(mode, clamp, lane) __nvvm_shfl_sync_##mode##_i32(mask, word, x, (32 - width) << 8 | clamp)
#elif defined(__KILN_HIP__)
#define KILN_MOVE(mode, clamp, lane) [&](int own) { return __kiln_wave_read(word, lane); }(__kiln_wave_lane())
#else
#define KILN_MOVE(mode, clamp, lane) [&](int own, int x) { return __builtin_amdgcn_ds_bpermute(4 * (lane), word); }(__kiln_wave_lane(), x & 31)
#endif
#define KILN_TOO_WIDE "a warp has 32 lanes here, and this shuffle more: use warpSize, or for AMD's waves of 64 name the file .hip"
#define KILN_SHUFFLE(name, mode, clamp, lane)                                                                   \
  template <class T>                                                                                            \
  KILN_INLINE KILN_PROMOTED(*(T*)0) name(__kiln_mask mask, T given, int x, int width = warpSize)                \
      __attribute__((diagnose_if(warpSize == 32 && width > 32, KILN_TOO_WIDE, "error"))) {                      \
    KILN_PROMOTED(given) value = given;                                                                         \
    int words[(sizeof value + 3) / 4] = {};                                                                     \
    __builtin_memcpy(words, &value, sizeof value);                                                              \
    for (int& word : words) word = KILN_MOVE(mode, clamp, lane);                                                \
    __builtin_memcpy(&value, words, sizeof value);                                                              \
    return value;                                                                                               \
  }
KILN_SHUFFLE(__shfl_sync, idx, 31, (own & -width) | (x & (width - 1)))
KILN_SHUFFLE(__shfl_up_sync, up, 0, (own & (width - 1)) < x ? own : own - x)
KILN_SHUFFLE(__shfl_down_sync, down, 31, (own & (width - 1)) + x < width ? own + x : own)
KILN_SHUFFLE(__shfl_xor_sync, bfly, 31, (own ^ x) < (own & -width) + width ? own ^ x : own)
#undef KILN_SHUFFLE
#undef KILN_MOVE
#undef KILN_TOO_WIDE

// Matches, which compare bits.

template <size_t size>
struct __kiln_bits;
template <>
struct __kiln_bits<4> { using Type = unsigned; };
template <>
struct __kiln_bits<8> { using Type = unsigned long long; };
#define KILN_BITS(value) __builtin_bit_cast(typename __kiln_bits<sizeof(+value)>::Type, +value)

#ifdef __HIP__
// A turn for each value in the wave.
template <class T>
KILN_INLINE __kiln_lanes __match_any_sync(__kiln_mask mask, T value) {
  const unsigned long long bits = KILN_BITS(value);
  unsigned long long own = 0;
  for (unsigned long long waiting = __kiln_wave_ballot(true); waiting != 0;) {
    const int first = __builtin_ctzll(waiting);
    const bool is_same = ((unsigned)bits == (unsigned)__builtin_amdgcn_readlane(bits, first)) &
                         (sizeof(+value) == 4 || bits >> 32 == (unsigned)__builtin_amdgcn_readlane(bits >> 32, first));
    const unsigned long long same = __kiln_wave_ballot(is_same);
    own = is_same ? same : own;
    waiting &= ~same;
  }
  return __kiln_in_warp(own) & mask;
}
template <class T>
KILN_INLINE __kiln_lanes __match_all_sync(__kiln_mask mask, T value, int* predicate) {
  const __kiln_lanes members = __ballot_sync(mask, true);
  *predicate = __all_sync(mask, KILN_BITS(value) == __shfl_sync(mask, KILN_BITS(value), __builtin_ctzg(members, 0)));
  return *predicate ? members : 0;
}
#else
template <class T>
KILN_INLINE unsigned __match_any_sync(__kiln_mask mask, T value) {
  return sizeof(+value) == 4 ? __nvvm_match_any_sync_i32(mask, KILN_BITS(value)) : __nvvm_match_any_sync_i64(mask, KILN_BITS(value));
}
template <class T>
KILN_INLINE unsigned __match_all_sync(__kiln_mask mask, T value, int* predicate) {
  return sizeof(+value) == 4 ? __nvvm_match_all_sync_i32p(mask, KILN_BITS(value), predicate) : __nvvm_match_all_sync_i64p(mask, KILN_BITS(value), predicate);
}
#endif
#undef KILN_BITS
#undef KILN_PROMOTED

// Reductions.

#ifdef __HIP__
// The members may lie anywhere, so they form a list whose links double in length with each step. The
// last links to itself, and the first ends with the total.
template <class T, class Operation>
KILN_INLINE T __kiln_reduce(__kiln_mask mask, T value, Operation operation) {
  const __kiln_lanes members = __ballot_sync(mask, true);
  const int own = __kiln_wave_lane() - __kiln_warp_start();
  int next = own + __builtin_ffsll(members >> own >> 1);
  for (int length = 1; length < warpSize; length *= 2) {
    const T theirs = __shfl_sync(mask, value, next);
    const int after = __shfl_sync(mask, next, next);
    value = next == own ? value : operation(value, theirs);
    next = after == next ? own : after;
  }
  return __shfl_sync(mask, value, __builtin_ctzg(members, 0));
}
#define KILN_COMBINE(T, nvidia, result) __kiln_reduce<T>(mask, value, [](T a, T b) -> T { return result; })
#else
#define KILN_COMBINE(T, nvidia, result) __nvvm_redux_sync_##nvidia(value, mask)
#endif
#define KILN_REDUCE(name, T, Given, nvidia, result) \
  KILN_INLINE T __reduce_##name##_sync(__kiln_mask mask, Given value) { return KILN_COMBINE(T, nvidia, result); }
KILN_REDUCE(add, int, int, add, (unsigned)a + b) KILN_REDUCE(add, unsigned, unsigned, add, a + b)
KILN_REDUCE(min, int, int, min, a < b ? a : b) KILN_REDUCE(min, unsigned, unsigned, umin, a < b ? a : b)
KILN_REDUCE(max, int, int, max, a > b ? a : b) KILN_REDUCE(max, unsigned, unsigned, umax, a > b ? a : b)
// With the forms for int, a wider value is ambiguous, and not cut short.
KILN_REDUCE(and, unsigned, int, and, a & b) KILN_REDUCE(and, unsigned, unsigned, and, a & b)
KILN_REDUCE(or, unsigned, int, or, a | b) KILN_REDUCE(or, unsigned, unsigned, or, a | b)
KILN_REDUCE(xor, unsigned, int, xor, a ^ b) KILN_REDUCE(xor, unsigned, unsigned, xor, a ^ b)
#undef KILN_REDUCE
#undef KILN_COMBINE

// The forms with no mask, which HIP has and CUDA had. On NVIDIA the whole warp takes part.

#ifdef __HIPCC__
#ifdef __KILN_HIP__
#define __KILN_NO_MASK ~0ULL
#else
// All of a warp's 32 lanes, as a number by which Kiln knows these forms.
#define __KILN_NO_MASK (~0ULL >> 1)
#endif
#define __shfl(...) __shfl_sync(__KILN_NO_MASK, __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__KILN_NO_MASK, __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__KILN_NO_MASK, __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__KILN_NO_MASK, __VA_ARGS__)
#define __ballot(...) __ballot_sync(__KILN_NO_MASK, __VA_ARGS__)
#define __any(...) __any_sync(__KILN_NO_MASK, __VA_ARGS__)
#define __all(...) __all_sync(__KILN_NO_MASK, __VA_ARGS__)
#endif
#ifdef __KILN_HIP__
#define __match_any(...) __match_any_sync(__KILN_NO_MASK, __VA_ARGS__)
#define __match_all(...) __match_all_sync(__KILN_NO_MASK, __VA_ARGS__)
#endif
#if defined(__HIP__) && defined(__KILN_HIP__)
KILN_INLINE unsigned __lane_id() { return __kiln_wave_lane(); }
#endif
