#include "targets/amdgpu/workarounds.h"

#include "core/traps.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace kiln::amdgpu {
namespace {

// On gfx11 a trap is expanded into blocks at the end of the function. If it was
// the last instruction of its block, LLVM goes on from those, and so leaves the
// calls and other pseudo-instructions in between unexpanded. This marker emits
// no code.
void MarkEndAfterTrap(llvm::BasicBlock& block) {
  const auto is_trap = [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    return call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::trap;
  };
  if (llvm::isa<llvm::UnreachableInst>(block.back()) &&
      llvm::any_of(block, is_trap)) {
    llvm::IRBuilder<>(&block.back())
        .CreateIntrinsic(llvm::Intrinsic::amdgcn_unreachable, {});
  }
}

// LLVM merges a conversion between vectors of 5 to 7 floats with a load or a
// store beside it, into one that it cannot select.
void SplitOddConversion(llvm::CastInst& conversion) {
  auto* type = llvm::dyn_cast<llvm::FixedVectorType>(conversion.getType());
  if (type == nullptr || type->getNumElements() < 5 ||
      type->getNumElements() > 7)
    return;
  llvm::IRBuilder<> b(&conversion);
  llvm::Value* result = llvm::PoisonValue::get(type);
  for (uint64_t i = 0; i < type->getNumElements(); ++i) {
    llvm::Value* element = b.CreateExtractElement(conversion.getOperand(0), i);
    result = b.CreateInsertElement(
        result, b.CreateFPCast(element, type->getElementType()), i);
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
      if (llvm::isa<llvm::FPExtInst, llvm::FPTruncInst>(instruction)) {
        SplitOddConversion(llvm::cast<llvm::CastInst>(instruction));
      } else if (const llvm::Value* pointer = UpdatedPointer(instruction)) {
        if (PointsInto(*pointer, llvm::AMDGPUAS::CONSTANT_ADDRESS))
          ReplaceWithTrap(instruction);
      }
    }
    if (!simulates_traps) continue;
    for (llvm::BasicBlock& block : function) MarkEndAfterTrap(block);
  }
}

}  // namespace kiln::amdgpu
