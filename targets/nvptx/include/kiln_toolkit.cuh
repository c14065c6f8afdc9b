// A CUDA toolkit's runtime header, through clang's wrapper.

#pragma once
#pragma clang system_header

// Of the loads and stores with a hint for the caches, the wrapper has only some. The toolkit has all.
#define __ldcg __kiln_clangs_ldcg
#define __ldcs __kiln_clangs_ldcs
#define __ldcv __kiln_clangs_ldcv
#define __stwt __kiln_clangs_stwt
#include <__clang_cuda_runtime_wrapper.h>
#undef __ldcg
#undef __ldcs
#undef __ldcv
#undef __stwt

#define __ldg __kiln_toolkits_ldg
#define __funnelshift_l __kiln_toolkits_funnelshift_l
#define __funnelshift_lc __kiln_toolkits_funnelshift_lc
#define __funnelshift_r __kiln_toolkits_funnelshift_r
#define __funnelshift_rc __kiln_toolkits_funnelshift_rc
#undef __SM_32_INTRINSICS_HPP__
#include <sm_32_intrinsics.hpp>
#undef __ldg
#undef __funnelshift_l
#undef __funnelshift_lc
#undef __funnelshift_r
#undef __funnelshift_rc

// nvcc includes these unasked.
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#include <new>

// The toolkit's version stands for nvcc's.
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0

#include "kiln_host.cuh"
#include "kiln_nvidia.h"

// The wrapper lacks these.
static inline __device__ double nan(const char*) { return __builtin_nan(""); }
static inline __device__ float nanf(const char*) { return __builtin_nanf(""); }
extern "C" __device__ float __nv_fast_tanhf(float);
static inline __device__ float __tanhf(float x) { return __nv_fast_tanhf(x); }

// signed-warp-sum: the wrapper has only the unsigned form, which would make a negative sum positive.
#if __CUDA_ARCH__ >= 800
__device__ inline int __reduce_add_sync(unsigned mask, int value) { return __nvvm_redux_sync_add(value, mask); }
#endif
