#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

constexpr int kBlock = 128;

// Multiplies `count` values on the GPU.
void Scale(float* values, int count, float factor);
