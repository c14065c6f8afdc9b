// __CUDA_ARCH__ is not defined for AMD, so code that only it guards would
// vanish without a word.

#ifndef KILN_INPUTS_SOURCE_CLANG_CUDA_ARCH_H_
#define KILN_INPUTS_SOURCE_CLANG_CUDA_ARCH_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln::source {

// Whether `source`, outside its comments and literals, names __CUDA_ARCH__ and
// no macro of HIP's or AMD's.
bool KnowsOnlyCudaArch(absl::string_view source, v1::Language language);

// For what follows -D.
bool IsCudaArch(absl::string_view macro);

// Whether the line of `source` with this number, from 1, defines __CUDA_ARCH__.
bool DefinesCudaArch(absl::string_view source, uint32_t line);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_CUDA_ARCH_H_
