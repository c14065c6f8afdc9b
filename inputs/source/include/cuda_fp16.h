// half, with no SDK.

#pragma once
#pragma clang system_header

#define KILN_ONE __half
#define KILN_TWO __half2
#define KILN_NATIVE _Float16
#define KILN_NAME(a, b) a##half##b
#include "kiln_narrow.cuh"

typedef __half half, nv_half;
typedef __half2 half2, nv_half2;

static __host__ __device__ __forceinline__ __half2 __half2half2(__half a) {
  return {a, a};
}
