// With no SDK, kiln_device.cuh has been included already.

#pragma once
#pragma clang system_header

// A .cu file that asks for HIP may expect its warps, or CUDA's.
#if !defined(__KILN_HIP__) && __AMDGCN_WAVEFRONT_SIZE__ == 64
__device__ unsigned __kiln_no_mask()
    __attribute__((diagnose_if(true,
                               "a .cu file has warps of 32 lanes, and HIP's "
                               "function would span 64: name the file .hip, or "
                               "call the _sync form",
                               "error")));
#undef __KILN_NO_MASK
#define __KILN_NO_MASK __kiln_no_mask()
#endif
