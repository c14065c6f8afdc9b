#ifndef KILN_TARGETS_NVPTX_BUILTINS_OPERANDS_H_
#define KILN_TARGETS_NVPTX_BUILTINS_OPERANDS_H_

#include <string>

#include "targets/nvptx/architectures.h"

namespace llvm {
class Instruction;
}  // namespace llvm

namespace kiln::nvptx {

// A message if `instruction` calls an intrinsic that the architecture has, but
// not in the form that a constant operand chooses. Else empty.
std::string WhyFormIsMissing(const llvm::Instruction& instruction,
                             const Architecture& architecture, Version ptx);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_BUILTINS_OPERANDS_H_
