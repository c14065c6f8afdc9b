// What a .hip file learns of its platform, where ROCm's headers do not tell it.

#pragma once
#pragma clang system_header

// For Kiln's headers: the language is HIP. clang's __HIP__ means only that the
// chip is AMD's.
#define __KILN_HIP__ 1

#ifdef __HIP__
#define __HIP_PLATFORM_AMD__ 1
#define __HIP_PLATFORM_HCC__ 1
#define __KILN_ON_NVIDIA 0
#else
#define __HIP_PLATFORM_NVIDIA__ 1
#define __HIP_PLATFORM_NVCC__ 1
#define __HIPCC__ 1
#define __HIP_DEVICE_COMPILE__ 1
#define __KILN_ON_NVIDIA 1
#endif

#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ 1
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ 1
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ 1
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ 1
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ 1
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ 1
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ 1
#define __HIP_ARCH_HAS_DOUBLES__ 1
#define __HIP_ARCH_HAS_WARP_VOTE__ 1
#define __HIP_ARCH_HAS_WARP_BALLOT__ 1
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ 1
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ 1
#define __HIP_ARCH_HAS_3DGRID__ 1
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ __KILN_ON_NVIDIA
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ __KILN_ON_NVIDIA
#define __HIP_ARCH_HAS_SURFACE_FUNCS__ __KILN_ON_NVIDIA
#define __HIP_ARCH_HAS_DYNAMIC_PARALLEL__ __KILN_ON_NVIDIA
