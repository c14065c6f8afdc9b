#include "targets/amdgpu/workarounds.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"

namespace kiln::amdgpu {
namespace {

// On gfx11 a trap is expanded into blocks at the end of the function. If it was
// the last instruction of its block, LLVM goes on from those, and so leaves the
// calls and other pseudo-instructions in between unexpanded. This marker emits
// no code.
void MarkEndAfter(llvm::Instruction& trap) {
  if (!llvm::isa<llvm::UnreachableInst>(trap.getNextNode())) return;
  llvm::IRBuilder<>(trap.getNextNode())
      .CreateIntrinsic(llvm::Intrinsic::amdgcn_unreachable, {});
}

// LLVM merges such a conversion with a store of its result, into a truncating
// store that it cannot select.
void SplitOddConversion(llvm::FPTruncInst& conversion) {
  auto* type = llvm::dyn_cast<llvm::FixedVectorType>(conversion.getType());
  if (type == nullptr ||
      (type->getNumElements() != 5 && type->getNumElements() != 7))
    return;
  llvm::IRBuilder<> b(&conversion);
  llvm::Value* result = llvm::PoisonValue::get(type);
  for (uint64_t i = 0; i < type->getNumElements(); ++i) {
    llvm::Value* element = b.CreateExtractElement(conversion.getOperand(0), i);
    result = b.CreateInsertElement(
        result,
        b.CreateFPTruncFMF(element, type->getElementType(), &conversion), i);
  }
  conversion.replaceAllUsesWith(result);
  conversion.eraseFromParent();
}

}  // namespace

void AvoidCodegenFaults(llvm::Module& module,
                        const llvm::MCSubtargetInfo& chip) {
  const bool simulates_traps =
      chip.checkFeatures("+priv-enabled-trap2-nop-bug");
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (auto* conversion = llvm::dyn_cast<llvm::FPTruncInst>(&instruction)) {
        SplitOddConversion(*conversion);
      } else if (auto* call =
                     llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
        if (simulates_traps && call->getIntrinsicID() == llvm::Intrinsic::trap)
          MarkEndAfter(*call);
      }
    }
  }
}

}  // namespace kiln::amdgpu
