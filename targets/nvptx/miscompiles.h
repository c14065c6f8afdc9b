#ifndef KILN_TARGETS_NVPTX_MISCOMPILES_H_
#define KILN_TARGETS_NVPTX_MISCOMPILES_H_

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln::nvptx {

// Rewrites valid IR for which LLVM 22 prints wrong PTX without a word. It comes
// after the optimizer, which would undo it.
void AvoidMiscompiles(llvm::Module& module);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_MISCOMPILES_H_
