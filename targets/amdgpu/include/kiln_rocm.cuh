// ROCm's runtime header, so that a kernel that includes nothing compiles as with no SDK.

#pragma once
#pragma clang system_header

// The headers declare this with an integer as its result, and the device library with a pointer.
__attribute__((device, address_space(1))) void* __kiln_allocate(unsigned long long) __asm__("__ockl_dm_alloc");
#define __ockl_dm_alloc __kiln_dm_alloc
extern "C" inline __attribute__((device)) unsigned long long __ockl_dm_alloc(unsigned long long size) {
  return (unsigned long long)__kiln_allocate(size);
}

#include <__clang_hip_runtime_wrapper.h>

#include "kiln_wave.cuh"

// Its shuffles take this instruction to reach the whole wave.
#define __builtin_amdgcn_ds_bpermute(address, word) __kiln_wave_read(word, (address) >> 2)
#include <hip/hip_runtime.h>
#undef __builtin_amdgcn_ds_bpermute

// A file may define HIP_TEMPLATE_KERNEL_LAUNCH before it includes that header, which is too late here. So the
// choice is made at each launch: the macro's name, or what it is defined as, ends the name of the way.
#ifdef hipLaunchKernelGGL
#undef hipLaunchKernelGGL
#define __KILN_JOIN(a, b) a##b
#define __KILN_LAUNCH(way) __KILN_JOIN(__kiln_launch_, way)
#define hipLaunchKernelGGL(...) __KILN_LAUNCH(HIP_TEMPLATE_KERNEL_LAUNCH)(__VA_ARGS__)
#define __kiln_launch_HIP_TEMPLATE_KERNEL_LAUNCH(kernel, ...) hipLaunchKernelGGLInternal((kernel), __VA_ARGS__)
#define __kiln_launch_1 __kiln_launch_
template <class... Arguments, class Kernel = void (*)(Arguments...)>
void __kiln_launch_(Kernel, dim3, dim3, unsigned, hipStream_t, Arguments...) {}
#endif
