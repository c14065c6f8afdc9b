#ifndef KILN_TARGETS_AMDGPU_WORKAROUNDS_H_
#define KILN_TARGETS_AMDGPU_WORKAROUNDS_H_

namespace llvm {
class MCSubtargetInfo;
class Module;
}  // namespace llvm

namespace kiln::amdgpu {

// Rewrites valid IR on which LLVM's code generator gives up. It comes after the
// optimizer, which would undo it.
void AvoidCodegenFaults(llvm::Module& module,
                        const llvm::MCSubtargetInfo& chip);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_WORKAROUNDS_H_
