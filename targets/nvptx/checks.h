// What NVIDIA's code generator and assembler cannot take.

#ifndef KILN_TARGETS_NVPTX_CHECKS_H_
#define KILN_TARGETS_NVPTX_CHECKS_H_

#include "core/diagnostics.h"
#include "core/target.h"
#include "targets/nvptx/architectures.h"

namespace kiln::nvptx {

Limits LimitsOf(const Architecture& architecture, Version ptx);

bool CanCast(unsigned from, unsigned to);

void CheckInstruction(const llvm::Instruction& instruction,
                      const Architecture& architecture, Version ptx,
                      Diagnostics& diagnostics);

// Whether the PTX that LLVM prints gives `name` a meaning of its own, which
// would hide a symbol of that name or clash with it.
bool IsReservedName(llvm::StringRef name, const llvm::Module& module);

void CheckModule(const llvm::Module& module, Diagnostics& diagnostics);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_CHECKS_H_
