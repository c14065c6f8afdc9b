// OpenCL's built-in functions that libclc lacks for NVIDIA.

#pragma once
#pragma clang system_header

#define KILN_INLINE \
  __attribute__((internal_linkage, overloadable, always_inline, nodebug))

// CUDA's launches have no offset, and their groups have one size.
#define get_global_offset __kiln_get_global_offset
KILN_INLINE size_t get_global_offset(uint dimension) { return 0; }

#if __OPENCL_C_VERSION__ >= 200 || defined(__OPENCL_CPP_VERSION__)
#define get_enqueued_local_size __kiln_get_enqueued_local_size
KILN_INLINE size_t get_enqueued_local_size(uint dimension) {
  return get_local_size(dimension);
}
#define get_global_linear_id __kiln_get_global_linear_id
KILN_INLINE size_t get_global_linear_id(void) {
  return (get_global_id(2) * get_global_size(1) + get_global_id(1)) *
             get_global_size(0) +
         get_global_id(0);
}
#define work_group_barrier __kiln_work_group_barrier
KILN_INLINE void work_group_barrier(cl_mem_fence_flags flags) {
  barrier(flags);
}
KILN_INLINE void work_group_barrier(cl_mem_fence_flags flags,
                                    memory_scope scope) {
  if (scope == memory_scope_device) __nvvm_membar_gl();
  if (scope == (memory_scope)__OPENCL_MEMORY_SCOPE_ALL_SVM_DEVICES)
    __nvvm_membar_sys();
  barrier(flags);
}
#endif

// printf is the driver's vprintf, which takes generic pointers and no vectors.

KILN_INLINE int __kiln_argument(int x) { return x; }
KILN_INLINE uint __kiln_argument(uint x) { return x; }
KILN_INLINE long __kiln_argument(long x) { return x; }
KILN_INLINE ulong __kiln_argument(ulong x) { return x; }
KILN_INLINE double __kiln_argument(double x) { return x; }
KILN_INLINE ulong __kiln_argument(const volatile __global void* x) {
  return (ulong)x;
}
KILN_INLINE ulong __kiln_argument(const volatile __local void* x) {
  return (ulong)x;
}
KILN_INLINE ulong __kiln_argument(const volatile __private void* x) {
  return (ulong)x;
}
KILN_INLINE ulong __kiln_argument(const __constant void* x) {
  ulong address;
  __asm__("cvta.const.u64 %0, %1;" : "=l"(address) : "l"(x));
  return address;
}

int __kiln_vprintf(const __private void* format,
                   const __private void* arguments) __asm__("vprintf");
KILN_INLINE int __kiln_printf(const __private void* all) {
  const __private ulong* format = (const __private ulong*)all;
  return __kiln_vprintf((const __private void*)*format, format + 1) < 0 ? -1
                                                                        : 0;
}

// Applies `f` to each of up to 30 arguments: every scan expands one more.
#define __KILN_EACH(f, ...) \
  __KILN_SCAN8(             \
      __KILN_SCAN8(__KILN_SCAN8(__KILN_SCAN8(__KILN_FIRST(f, __VA_ARGS__)))))
#define __KILN_SCAN8(...) \
  __KILN_SCAN2(__KILN_SCAN2(__KILN_SCAN2(__KILN_SCAN2(__VA_ARGS__))))
#define __KILN_SCAN2(...) __KILN_SCAN(__VA_ARGS__)
#define __KILN_SCAN(...) __VA_ARGS__
#define __KILN_FIRST(f, x, ...) \
  f(x) __VA_OPT__(__KILN_NEXT __KILN_LATER(f, __VA_ARGS__))
#define __KILN_NEXT() __KILN_FIRST
#define __KILN_LATER ()

#define __KILN_JOIN(a, b) a##b
#define __KILN_NAME(number) __KILN_JOIN(field, number)
#define __KILN_FIELD(x) __typeof__(__kiln_argument(x)) __KILN_NAME(__COUNTER__);
#define __KILN_VALUE(x) __kiln_argument(x),

// The format comes first, and the others after it are aligned as vprintf wants
// them.
#define printf(...)                                          \
  ({                                                         \
    struct {                                                 \
      __KILN_EACH(__KILN_FIELD, __VA_ARGS__)                 \
    } __kiln_all = {__KILN_EACH(__KILN_VALUE, __VA_ARGS__)}; \
    __kiln_printf(&__kiln_all);                              \
  })

#undef KILN_INLINE
