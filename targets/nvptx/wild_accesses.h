#ifndef KILN_TARGETS_NVPTX_WILD_ACCESSES_H_
#define KILN_TARGETS_NVPTX_WILD_ACCESSES_H_

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln::nvptx {

// Turns an access to a function's code, or an atomic update through the generic
// null, into a trap. Both are undefined only if they run, but NVIDIA's
// assembler refuses the first and can crash on the second.
void TrapWildAccesses(llvm::Module& module);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_WILD_ACCESSES_H_
