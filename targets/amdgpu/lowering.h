#ifndef KILN_TARGETS_AMDGPU_LOWERING_H_
#define KILN_TARGETS_AMDGPU_LOWERING_H_

#include <memory>

#include "core/lowering.h"
#include "llvm/MC/MCSubtargetInfo.h"

namespace kiln::amdgpu {

// `chip` has its wave size set, and outlives the result.
std::unique_ptr<Lowering> CreateLowering(const llvm::MCSubtargetInfo& chip);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_LOWERING_H_
