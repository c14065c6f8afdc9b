// bfloat16, with no SDK.

#pragma once
#pragma clang system_header

// A kernel's symbol has the name that the host's code has for the type.
#if defined(__HIP__) && defined(__KILN_HIP__)
#define KILN_ONE __hip_bfloat16
#define KILN_TWO __hip_bfloat162
typedef struct KILN_ONE __nv_bfloat16;
typedef struct KILN_TWO __nv_bfloat162;
#else
#define KILN_ONE __nv_bfloat16
#define KILN_TWO __nv_bfloat162
#endif
#define KILN_NATIVE __bf16
#define KILN_NAME(a, b) a##bfloat16##b
#include "kiln_narrow.cuh"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

static __host__ __device__ __forceinline__ __nv_bfloat162
__bfloat162bfloat162(__nv_bfloat16 a) {
  return {a, a};
}
