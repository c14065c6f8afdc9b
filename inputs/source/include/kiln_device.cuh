// What a CUDA or HIP kernel takes for granted, for either vendor and with no SDK: the keywords, the
// built-in variables, the common device functions, and C's math.

#pragma once
#pragma clang system_header

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

typedef unsigned uint;
typedef unsigned short ushort;

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

#ifdef __HIP__
#define __managed__ __attribute__((managed))
#define __grid_constant__
#define __launch_bounds__(threads, ...) \
  __attribute__((amdgpu_flat_work_group_size(1, threads) __VA_OPT__(, amdgpu_waves_per_eu(__KILN_WAVES(threads, __VA_ARGS__)))))
// HIP's second bound counts the waves of a SIMD. CUDA's counts the blocks of a multiprocessor, which has four.
#ifdef __KILN_HIP__
#define __KILN_WAVES(threads, ...) __VA_ARGS__
#else
#define __KILN_WAVES(threads, ...) __kiln_waves(threads, __VA_ARGS__)
constexpr int __kiln_waves(int threads, int blocks, int = 0) { return (threads * blocks - 1) / (4 * __AMDGCN_WAVEFRONT_SIZE__) + 1; }
#endif
#else
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __grid_constant__ __attribute__((grid_constant))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#endif

// HIP has types of its own on AMD. On NVIDIA it has CUDA's.
#if defined(__HIP__) && defined(__KILN_HIP__)
#define KILN_BY_LANGUAGE(cuda, hip) hip
#else
#define KILN_BY_LANGUAGE(cuda, hip) cuda
#endif

#define KILN_INLINE static __device__ __forceinline__ __attribute__((nodebug))

#include "kiln_vectors.cuh"
#include "kiln_math.cuh"
#include "kiln_threads.cuh"
#include "kiln_warps.cuh"
#include "kiln_memory.cuh"
#include "kiln_hints.cuh"
#include "kiln_runtime.cuh"
#include "kiln_host.cuh"

#undef KILN_BY_LANGUAGE
#undef KILN_INLINE
