#ifndef KILN_TARGETS_NVPTX_WILD_ACCESSES_H_
#define KILN_TARGETS_NVPTX_WILD_ACCESSES_H_

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln::nvptx {

// Turns into traps the undefined accesses that cannot be compiled: a write to
// constant memory, an access to a function's code, and an atomic update through
// null, on which NVIDIA's assembler crashes if it is of a 16-bit float.
void TrapWildAccesses(llvm::Module& module);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_WILD_ACCESSES_H_
