// LLVM's NVPTX back end takes the generic null for a member of every address
// space: to specialize `c ? null : &shared`, it casts the null to shared memory
// and back. From sm_90 on that gives the start of shared memory, not null. Kiln
// IR promises that null stays null, so its modules hide their nulls from that
// pass. NVIDIA's assembler folds them again.

#ifndef KILN_TARGETS_NVPTX_EXACT_NULL_H_
#define KILN_TARGETS_NVPTX_EXACT_NULL_H_

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln::nvptx {

void RequireExactNull(llvm::Module& module);

// After the optimizer, which should see the nulls.
void HideNulls(llvm::Module& module);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_EXACT_NULL_H_
