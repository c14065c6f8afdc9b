// Atomics, which are relaxed, and read-only loads.

#pragma once
#pragma clang system_header

template <class T>
struct __kiln_same { using Type = T; };

// Memory that the host shares may lie across a bus that has few of AMD's atomics.
#ifdef __HIP__
#define KILN_REMOTE [[clang::atomic(remote_memory)]]
#else
#define KILN_REMOTE
#endif

#define KILN_UPDATE(name, builtin, scope, memory)                       \
  template <class T>                                                    \
  KILN_INLINE T name(T* address, typename __kiln_same<T>::Type value) { \
    memory { return builtin(address, value, __ATOMIC_RELAXED, scope); } \
  }
#define KILN_ATOMICS(suffix, scope, memory)                                                                            \
  KILN_UPDATE(atomicAdd##suffix, __scoped_atomic_fetch_add, scope, memory)                                             \
  KILN_UPDATE(atomicSub##suffix, __scoped_atomic_fetch_sub, scope, memory)                                             \
  KILN_UPDATE(atomicMin##suffix, __scoped_atomic_fetch_min, scope, memory)                                             \
  KILN_UPDATE(atomicMax##suffix, __scoped_atomic_fetch_max, scope, memory)                                             \
  KILN_UPDATE(atomicAnd##suffix, __scoped_atomic_fetch_and, scope, memory)                                             \
  KILN_UPDATE(atomicOr##suffix, __scoped_atomic_fetch_or, scope, memory)                                               \
  KILN_UPDATE(atomicXor##suffix, __scoped_atomic_fetch_xor, scope, memory)                                             \
  KILN_INLINE unsigned atomicInc##suffix(unsigned* address, unsigned limit) {                                          \
    memory { return __scoped_atomic_fetch_uinc(address, limit, __ATOMIC_RELAXED, scope); }                             \
  }                                                                                                                    \
  KILN_INLINE unsigned atomicDec##suffix(unsigned* address, unsigned limit) {                                          \
    memory { return __scoped_atomic_fetch_udec(address, limit, __ATOMIC_RELAXED, scope); }                             \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  KILN_INLINE T atomicExch##suffix(T* address, typename __kiln_same<T>::Type value) {                                  \
    T old;                                                                                                             \
    memory { __scoped_atomic_exchange(address, &value, &old, __ATOMIC_RELAXED, scope); }                               \
    return old;                                                                                                        \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  KILN_INLINE T atomicCAS##suffix(T* address, typename __kiln_same<T>::Type old, typename __kiln_same<T>::Type value) { \
    memory { __scoped_atomic_compare_exchange(address, &old, &value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope); } \
    return old;                                                                                                        \
  }
KILN_ATOMICS(_block, __MEMORY_SCOPE_WRKGRP, )
KILN_ATOMICS(, __MEMORY_SCOPE_DEVICE, )
KILN_ATOMICS(_system, __MEMORY_SCOPE_SYSTEM, KILN_REMOTE)

// HIP's way to the float instruction, which on some chips does nothing on fine-grained memory.
#if defined(__HIP__) && defined(__KILN_HIP__)
KILN_UPDATE(unsafeAtomicAdd, __scoped_atomic_fetch_add, __MEMORY_SCOPE_DEVICE,
            [[clang::atomic(no_fine_grained_memory, ignore_denormal_mode)]])
#elif defined(__KILN_HIP__)
KILN_UPDATE(unsafeAtomicAdd, __scoped_atomic_fetch_add, __MEMORY_SCOPE_DEVICE, )
#endif
#undef KILN_ATOMICS
#undef KILN_UPDATE
#undef KILN_REMOTE

// A load of memory that the kernel does not write.
#ifdef __HIP__
template <class T>
KILN_INLINE T __ldg(const T* address) { return *address; }
#else
template <size_t alignment>
struct __kiln_word;
#define KILN_WORD(alignment, suffix, ...)                                                 \
  template <>                                                                             \
  struct __kiln_word<alignment> {                                                         \
    typedef __VA_ARGS__ Type;                                                             \
    KILN_INLINE Type Load(const Type* address) { return __nvvm_ldg_##suffix(address); }   \
  };
KILN_WORD(1, uc, unsigned char)
KILN_WORD(2, us, unsigned short)
KILN_WORD(4, ui, unsigned)
KILN_WORD(8, ull, unsigned long long)
KILN_WORD(16, ui4, __attribute__((ext_vector_type(4))) unsigned)
#undef KILN_WORD

template <class T>
KILN_INLINE T __ldg(const T* address) {
  using Word = __kiln_word<(alignof(T) < 16 ? alignof(T) : 16)>;
  using Type = typename Word::Type;
  Type words[sizeof(T) / sizeof(Type)];
  for (size_t i = 0; i < sizeof(T) / sizeof(Type); ++i) words[i] = Word::Load(reinterpret_cast<const Type*>(address) + i);
  return __builtin_bit_cast(T, words);
}
#endif
