#ifndef KILN_TARGETS_NVPTX_DESCRIBE_H_
#define KILN_TARGETS_NVPTX_DESCRIBE_H_

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "kiln/v1/kernel.pb.h"
#include "targets/nvptx/assembler_log.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln::nvptx {

// For each kernel, itself and the functions that it reaches by direct calls.
using Callees = std::map<std::string, std::vector<std::string>>;

// Adds to `kernels` what only the module says, such as launch bounds.
Callees DescribeFromModule(const llvm::Module& module,
                           std::span<v1::Kernel> kernels);

// Adds the spills that the assembler's report gives for a kernel's `callees`.
void DescribeSpills(std::span<const std::string> callees,
                    const AssemblerLog& log, v1::Kernel& kernel);

// Adds what the cubin records, and the spills in the assembler's report.
absl::Status DescribeFromCubin(std::string_view cubin, const AssemblerLog& log,
                               const Callees& callees,
                               std::span<v1::Kernel> kernels);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_DESCRIBE_H_
