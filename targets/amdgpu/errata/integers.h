// Faults of instruction selection in integer arithmetic and conversions.

#ifndef KILN_TARGETS_AMDGPU_ERRATA_INTEGERS_H_
#define KILN_TARGETS_AMDGPU_ERRATA_INTEGERS_H_

namespace llvm {
class Instruction;
}  // namespace llvm

namespace kiln::amdgpu {

void HideMasksOfProduct(llvm::Instruction& instruction);
void HideSumFromCarry(llvm::Instruction& instruction);
void HideSignBytes(llvm::Instruction& instruction);
void HideFalseDotProduct(llvm::Instruction& instruction);
void MendBitFieldExtract(llvm::Instruction& instruction);
void HideSharedLogic(llvm::Instruction& instruction);
void SplitOddConversion(llvm::Instruction& instruction);
void RepackOddElements(llvm::Instruction& instruction);
void DefineCountOfZero(llvm::Instruction& instruction);
void HideLeadingZeros(llvm::Instruction& instruction);
void HideZeroOfShortAtomic(llvm::Instruction& instruction);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_ERRATA_INTEGERS_H_
