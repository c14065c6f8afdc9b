// AMD's builtins, from clang's BuiltinsAMDGPU.def.

#ifndef KILN_TARGETS_AMDGPU_BUILTINS_CATALOG_H_
#define KILN_TARGETS_AMDGPU_BUILTINS_CATALOG_H_

#include "core/builtins/builtins.h"
#include "llvm/MC/MCSubtargetInfo.h"

namespace kiln::amdgpu {

// `target` lowers for `chip`, and both outlive the result.
builtins::Offer OfferBuiltins(const Lowering& target,
                              const llvm::MCSubtargetInfo& chip);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_BUILTINS_CATALOG_H_
