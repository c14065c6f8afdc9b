// AMD's builtins, from clang's BuiltinsAMDGPU.def.

#ifndef KILN_TARGETS_AMDGPU_BUILTINS_CATALOG_H_
#define KILN_TARGETS_AMDGPU_BUILTINS_CATALOG_H_

#include "core/builtins/availability.h"
#include "llvm/MC/MCSubtargetInfo.h"

namespace kiln::amdgpu {

// `subtarget` outlives the result.
builtins::Chip DescribeChip(const llvm::MCSubtargetInfo& subtarget);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_BUILTINS_CATALOG_H_
