// The forms of an intrinsic that only some of the chips with it have. A form is
// chosen by an operand, so the intrinsic's name does not tell.

#ifndef KILN_TARGETS_AMDGPU_BUILTINS_FORMS_H_
#define KILN_TARGETS_AMDGPU_BUILTINS_FORMS_H_

#include <string>

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/MC/MCSubtargetInfo.h"

namespace kiln::amdgpu {

// Empty if `chip` has the form of `call`, or lacks the intrinsic altogether.
std::string WhyFormIsMissing(const llvm::IntrinsicInst& call,
                             const llvm::MCSubtargetInfo& chip);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_BUILTINS_FORMS_H_
