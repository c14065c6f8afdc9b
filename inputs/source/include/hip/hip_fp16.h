// Without ROCm, HIP has the half of CUDA.

#include <cuda_fp16.h>
