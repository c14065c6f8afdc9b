#ifndef KILN_TARGETS_NVPTX_DESCRIBE_H_
#define KILN_TARGETS_NVPTX_DESCRIBE_H_

#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "kiln/v1/kernel.pb.h"
#include "targets/nvptx/assembler_log.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln::nvptx {

// Adds to `kernels` their parameter offsets from the cubin, their resources
// from the assembler's report, and their launch bounds from the module.
absl::Status Describe(std::string_view cubin, const AssemblerLog& log,
                      const llvm::Module& module,
                      std::span<v1::Kernel> kernels);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_DESCRIBE_H_
