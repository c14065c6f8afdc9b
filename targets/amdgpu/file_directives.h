// Reports assembly that would read a file of the compiling machine.
//
// This is for the sake of a clear message. Macros can spell a directive in ways
// that only the assembler sees, and it is the worker's sandbox that stops
// those.

#ifndef KILN_TARGETS_AMDGPU_FILE_DIRECTIVES_H_
#define KILN_TARGETS_AMDGPU_FILE_DIRECTIVES_H_

#include "core/diagnostics.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln::amdgpu {

// If `instruction` is inline assembly.
void CheckFileDirectives(const llvm::Instruction& instruction,
                         Diagnostics& diagnostics);

// In the module's own assembly.
void CheckFileDirectives(const llvm::Module& module, Diagnostics& diagnostics);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_FILE_DIRECTIVES_H_
