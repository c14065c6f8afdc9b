#ifndef KILN_INPUTS_SOURCE_CLANG_ARGUMENTS_H_
#define KILN_INPUTS_SOURCE_CLANG_ARGUMENTS_H_

#include <string>
#include <string_view>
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

// Whether `file` belongs to Kiln, the SDK or the system, and so not to the
// user.
bool IsInstalled(const FrontendJob& job, std::string_view file);

// Of what follows -D. Empty if it is not plain to see.
std::string NameOfMacro(std::string_view macro);

// Whether it is defined only after the headers that are included unasked. Those
// have parameters such as N and T, and no setting without an underscore but
// NDEBUG.
bool IsLateMacro(std::string_view macro);

// Those of the user's that are defined.
std::vector<std::string> MacrosOf(const FrontendJob& job);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_ARGUMENTS_H_
