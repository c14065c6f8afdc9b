#ifndef KILN_INPUTS_SOURCE_CLANG_ARGUMENTS_H_
#define KILN_INPUTS_SOURCE_CLANG_ARGUMENTS_H_

#include <string>
#include <vector>

#include "inputs/source/site.h"

namespace kiln::source {

// The folder of the files that are built in. It is on no disk.
inline constexpr char kBuiltIn[] = "/<kiln>";

// Or else as HIP.
inline bool ReadsAsCuda(const FrontendJob& job) {
  return job.dialect() == v1::SOURCE_DIALECT_CUDA;
}

inline bool IsOpenCl(const FrontendJob& job) {
  return job.language() == v1::LANGUAGE_OPENCL;
}

// For clang's driver, to make the unoptimized bitcode of the device code. They
// lack the file, and the user's macros and forced headers.
std::vector<std::string> DriverArguments(const FrontendJob& job);

// Those of the user's that are defined.
std::vector<std::string> MacrosOf(const FrontendJob& job);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_ARGUMENTS_H_
