// Errata of how functions are named and called.

#ifndef KILN_TARGETS_AMDGPU_ERRATA_LINKAGE_H_
#define KILN_TARGETS_AMDGPU_ERRATA_LINKAGE_H_

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln::amdgpu {

void ExportKernels(llvm::Module& module, bool relocatable);
void DropForeignConventions(llvm::Module& module);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_ERRATA_LINKAGE_H_
