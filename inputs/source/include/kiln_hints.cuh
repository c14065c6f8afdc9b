// Loads and stores with a hint for the caches.

#pragma once
#pragma clang system_header

// These move a value in the widest words that its alignment allows.
template <size_t alignment>
struct __kiln_piece { typedef __attribute__((ext_vector_type(4), may_alias)) unsigned Type; };
template <>
struct __kiln_piece<1> { typedef unsigned char Type; };
template <>
struct __kiln_piece<2> { typedef __attribute__((may_alias)) unsigned short Type; };
template <>
struct __kiln_piece<4> { typedef __attribute__((may_alias)) unsigned Type; };
template <>
struct __kiln_piece<8> { typedef __attribute__((may_alias)) unsigned long long Type; };
template <class T>
struct __kiln_pieces {
  using Type = typename __kiln_piece<alignof(T)>::Type;
  Type pieces[sizeof(T) / sizeof(Type)];
};

// On AMD, what must pass the nearest cache is volatile.
#ifdef __HIP__
#define KILN_MOVE_IN(hint, qualifier) piece = *(const qualifier Type*)from++;
#define KILN_MOVE_OUT(hint, qualifier) *(qualifier Type*)to++ = piece;
#else
#define KILN_LD(hint, form, ...) __asm__ volatile("ld.global." #hint form : __VA_ARGS__ : "l"(from++) : "memory")
#define KILN_ST(hint, form, ...) __asm__ volatile("st.global." #hint form : : "l"(to++), __VA_ARGS__ : "memory")
#define KILN_MOVE_IN(hint, qualifier)                                                                  \
  {                                                                                                    \
    unsigned a = 0, b = 0, c = 0, d = 0;                                                               \
    if (sizeof piece == 1) KILN_LD(hint, ".u8 %0, [%1];", "=r"(a));                                    \
    if (sizeof piece == 2) KILN_LD(hint, ".u16 %0, [%1];", "=r"(a));                                   \
    if (sizeof piece == 4) KILN_LD(hint, ".u32 %0, [%1];", "=r"(a));                                   \
    if (sizeof piece == 8) KILN_LD(hint, ".v2.u32 {%0, %1}, [%2];", "=r"(a), "=r"(b));                 \
    if (sizeof piece == 16) KILN_LD(hint, ".v4.u32 {%0, %1, %2, %3}, [%4];", "=r"(a), "=r"(b), "=r"(c), "=r"(d)); \
    const unsigned words[] = {a, b, c, d};                                                             \
    __builtin_memcpy(&piece, words, sizeof piece);                                                     \
  }
#define KILN_MOVE_OUT(hint, qualifier)                                                                 \
  {                                                                                                    \
    unsigned w[4] = {};                                                                                \
    __builtin_memcpy(w, &piece, sizeof piece);                                                         \
    if (sizeof piece == 1) KILN_ST(hint, ".u8 [%0], %1;", "r"(w[0]));                                  \
    if (sizeof piece == 2) KILN_ST(hint, ".u16 [%0], %1;", "r"(w[0]));                                 \
    if (sizeof piece == 4) KILN_ST(hint, ".u32 [%0], %1;", "r"(w[0]));                                 \
    if (sizeof piece == 8) KILN_ST(hint, ".v2.u32 [%0], {%1, %2};", "r"(w[0]), "r"(w[1]));             \
    if (sizeof piece == 16) KILN_ST(hint, ".v4.u32 [%0], {%1, %2, %3, %4};", "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3])); \
  }
#endif

#define KILN_LOAD(hint, qualifier)                                  \
  template <class T>                                                \
  KILN_INLINE T __ld##hint(const T* address) {                      \
    using Type = typename __kiln_pieces<T>::Type;                   \
    const Type* from = (const Type*)address;                        \
    __kiln_pieces<T> value;                                         \
    for (Type& piece : value.pieces) KILN_MOVE_IN(hint, qualifier)  \
    return __builtin_bit_cast(T, value);                            \
  }
#define KILN_STORE(hint, qualifier)                                                      \
  template <class T>                                                                     \
  KILN_INLINE void __st##hint(T* address, typename __kiln_same<T>::Type given) {         \
    using Type = typename __kiln_pieces<T>::Type;                                        \
    Type* to = (Type*)address;                                                           \
    const auto value = __builtin_bit_cast(__kiln_pieces<T>, given);                      \
    for (const Type& piece : value.pieces) KILN_MOVE_OUT(hint, qualifier)                \
  }
KILN_LOAD(ca, ) KILN_LOAD(cg, volatile) KILN_LOAD(cs, ) KILN_LOAD(cv, volatile) KILN_LOAD(lu, )
KILN_STORE(cg, volatile) KILN_STORE(cs, ) KILN_STORE(wb, ) KILN_STORE(wt, volatile)
#undef KILN_LD
#undef KILN_LOAD
#undef KILN_MOVE_IN
#undef KILN_MOVE_OUT
#undef KILN_ST
#undef KILN_STORE
