// C's library on the device, and enough of the host's API to read past the code that launches a
// kernel. No host code is made.

#pragma once
#pragma clang system_header

extern "C" __device__ int printf(const char*, ...);

#ifdef __HIP__
extern "C" __device__ __attribute__((address_space(1))) void* __ockl_dm_alloc(unsigned long long);
extern "C" __device__ void __ockl_dm_dealloc(unsigned long long);
KILN_INLINE void* malloc(size_t size) { return (void*)__ockl_dm_alloc(size); }
KILN_INLINE void free(void* address) { __ockl_dm_dealloc((unsigned long long)address); }
KILN_INLINE void* memcpy(void* to, const void* from, size_t size) { return __builtin_memcpy(to, from, size); }
KILN_INLINE void* memset(void* to, int byte, size_t size) { return __builtin_memset(to, byte, size); }
typedef long clock_t;
KILN_INLINE long long clock64() { return __builtin_readcyclecounter(); }
KILN_INLINE KILN_BY_LANGUAGE(long, long long) clock() { return clock64(); }
KILN_INLINE void __trap() { __builtin_trap(); }
#else
extern "C" __device__ void* malloc(size_t) noexcept;
extern "C" __device__ void free(void*) noexcept;
extern "C" __device__ void __assertfail(const char*, const char*, unsigned, const char*, size_t);
#endif

// What <assert.h> calls.
KILN_INLINE void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
#ifdef __HIP__
  printf("%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
  __builtin_trap();
#else
  __assertfail(condition, file, line, function, sizeof(char));
#endif
}

// <assert.h> replaces it.
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

#define KILN_HOST_API(api)                                                                              \
  enum api##Error_t { api##Success };                                                                   \
  enum api##MemcpyKind {                                                                                \
    api##MemcpyHostToHost, api##MemcpyHostToDevice, api##MemcpyDeviceToHost, api##MemcpyDeviceToDevice, \
    api##MemcpyDefault                                                                                  \
  };                                                                                                    \
  using api##Stream_t = struct __kiln_stream*;                                                          \
  template <class T>                                                                                    \
  api##Error_t api##Malloc(T**, size_t);                                                                \
  template <class T>                                                                                    \
  api##Error_t api##MallocManaged(T**, size_t, unsigned = 1);                                           \
  api##Error_t api##Free(void*);                                                                        \
  api##Error_t api##Memcpy(void*, const void*, size_t, api##MemcpyKind);                                \
  api##Error_t api##MemcpyAsync(void*, const void*, size_t, api##MemcpyKind, api##Stream_t = 0);        \
  template <class T>                                                                                    \
  api##Error_t api##MemcpyToSymbol(const T&, const void*, size_t, size_t = 0, api##MemcpyKind = {});    \
  template <class T>                                                                                    \
  api##Error_t api##MemcpyFromSymbol(void*, const T&, size_t, size_t = 0, api##MemcpyKind = {});        \
  using api##Event_t = struct __kiln_event*;                                                            \
  api##Error_t api##EventCreate(api##Event_t*);                                                         \
  api##Error_t api##EventRecord(api##Event_t, api##Stream_t = 0);                                       \
  api##Error_t api##EventSynchronize(api##Event_t);                                                     \
  api##Error_t api##EventElapsedTime(float*, api##Event_t, api##Event_t);                               \
  api##Error_t api##EventDestroy(api##Event_t);                                                         \
  api##Error_t api##StreamCreate(api##Stream_t*);                                                       \
  api##Error_t api##StreamDestroy(api##Stream_t);                                                       \
  api##Error_t api##SetDevice(int);                                                                     \
  api##Error_t api##Memset(void*, int, size_t);                                                         \
  api##Error_t api##DeviceSynchronize();                                                                \
  api##Error_t api##StreamSynchronize(api##Stream_t);                                                   \
  api##Error_t api##GetLastError();                                                                     \
  const char* api##GetErrorString(api##Error_t);
KILN_HOST_API(cuda)
KILN_HOST_API(hip)
#undef KILN_HOST_API

// What clang makes of <<<...>>>.
extern "C" int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void* = 0);
extern "C" int __hipPushCallConfiguration(dim3, dim3, size_t = 0, void* = 0);

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(kernel, grid, block, bytes, stream, ...) kernel<<<grid, block, bytes, stream>>>(__VA_ARGS__)
