// Modules into which a front end has already linked ROCm's device libraries.

#ifndef KILN_TARGETS_AMDGPU_PRELINKED_H_
#define KILN_TARGETS_AMDGPU_PRELINKED_H_

#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"

namespace kiln::amdgpu {

// Removes the libraries' branches for other chips, which stay in a module that
// is not optimized. Changes nothing unless `chip` lacks one of its intrinsics.
void PrunePrelinkedLibraries(llvm::Module& module,
                             const llvm::MCSubtargetInfo& chip);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_PRELINKED_H_
