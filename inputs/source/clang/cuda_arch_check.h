#ifndef KILN_INPUTS_SOURCE_CLANG_CUDA_ARCH_CHECK_H_
#define KILN_INPUTS_SOURCE_CLANG_CUDA_ARCH_CHECK_H_

#include "inputs/source/clang/setup.h"

namespace kiln::source {

// Adds an error for the first use of __CUDA_ARCH__ in each file that knows no
// other vendor. Only clang can tell which uses are read at all.
void CheckCudaArch(const Setup& setup, Translation& translation);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_CUDA_ARCH_CHECK_H_
