// Atomics, which are relaxed and reach the whole device, and read-only loads.

#pragma once
#pragma clang system_header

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
KILN_ATOMIC(atomicInc, __scoped_atomic_fetch_uinc)
KILN_ATOMIC(atomicDec, __scoped_atomic_fetch_udec)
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
