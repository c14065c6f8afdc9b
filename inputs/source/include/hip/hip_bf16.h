// Without ROCm, HIP has the bfloat16 of CUDA.

#pragma once
#pragma clang system_header

#include <cuda_bf16.h>

typedef __nv_bfloat16 __hip_bfloat16;
typedef __nv_bfloat162 __hip_bfloat162;
