// Faults that are mended in machine code.

#ifndef KILN_TARGETS_AMDGPU_ERRATA_MACHINE_H_
#define KILN_TARGETS_AMDGPU_ERRATA_MACHINE_H_

namespace llvm {
class MachineFunction;
}  // namespace llvm

namespace kiln::amdgpu {

// Ends what hiding.h began.
void CopyHiddenValues(llvm::MachineFunction& function);

void AddMinusZeroToMixedProducts(llvm::MachineFunction& function);
void WidenCopiesOfWords(llvm::MachineFunction& function);
void CarryIntoVectorUnit(llvm::MachineFunction& function);
void MaskUniformCarry(llvm::MachineFunction& function);
void KeepDppMoves(llvm::MachineFunction& function);
void KeepSignExtensions(llvm::MachineFunction& function);
void MoveFrameIndicesAside(llvm::MachineFunction& function);
void KeepTestsOfBit(llvm::MachineFunction& function);
void FoldOrWithOnes(llvm::MachineFunction& function);
void LegalizeAbsoluteDifferences(llvm::MachineFunction& function);
void MoveBfloatConstantsAside(llvm::MachineFunction& function);
void KeepWaitAfterWriteBack(llvm::MachineFunction& function);
void NarrowHalvesOfPairs(llvm::MachineFunction& function);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_ERRATA_MACHINE_H_
