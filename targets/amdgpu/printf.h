#ifndef KILN_TARGETS_AMDGPU_PRINTF_H_
#define KILN_TARGETS_AMDGPU_PRINTF_H_

#include "absl/status/status.h"
#include "core/diagnostics.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln::amdgpu {

// Turns calls of an undefined printf into host calls, as clang does for HIP.
// Left alone, LLVM's optimizer makes OpenCL's buffered form of them.
absl::Status LowerPrintfToHostcalls(llvm::Module& module,
                                    Diagnostics& diagnostics);

// Makes calls of `printf` write to OpenCL's buffer. The optimizer does so too,
// so this is for a module that skips it.
void LowerPrintfToBuffer(llvm::Module& module);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_PRINTF_H_
