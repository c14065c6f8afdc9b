#ifndef KILN_TARGETS_NVPTX_WILD_ACCESSES_H_
#define KILN_TARGETS_NVPTX_WILD_ACCESSES_H_

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln::nvptx {

// Turns an access to a function's code, or an atomic update through null, into
// a trap. Both are undefined only if they run, but NVIDIA's assembler refuses
// the first, and crashes on the second if it is of a 16-bit float.
void TrapWildAccesses(llvm::Module& module);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_WILD_ACCESSES_H_
