#ifndef KILN_INPUTS_KILN_IR_LOWER_PARAMETER_COPIES_H_
#define KILN_INPUTS_KILN_IR_LOWER_PARAMETER_COPIES_H_

#include "llvm/IR/Instructions.h"

namespace kiln::lower {

// `parameter` loads a kernel's parameter from parameter memory. Where its value
// is stored to the stack and then only loaded from, the loads go to the
// original. LLVM could do that, but would keep the casts to the private space.
void ReadInPlace(llvm::LoadInst& parameter);

}  // namespace kiln::lower

#endif  // KILN_INPUTS_KILN_IR_LOWER_PARAMETER_COPIES_H_
