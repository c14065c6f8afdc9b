#include "targets/nvptx/wild_accesses.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace kiln::nvptx {
namespace {

// Address 0 is valid in shared memory, where null is all ones.
bool IsNull(const llvm::Value* pointer) {
  namespace pattern = llvm::PatternMatch;
  if (pointer->getType()->getPointerAddressSpace() ==
      llvm::NVPTXAS::ADDRESS_SPACE_SHARED) {
    return pattern::match(pointer, pattern::m_IntToPtr(pattern::m_AllOnes()));
  }
  return llvm::isa<llvm::ConstantPointerNull>(pointer);
}

bool IsWild(const llvm::Instruction& instruction) {
  const bool updates =
      llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction);
  const llvm::Value* pointer =
      updates ? instruction.getOperand(0)
              : llvm::getLoadStorePointerOperand(&instruction);
  if (pointer == nullptr) return false;
  if (updates && IsNull(pointer)) return true;
  return llvm::isa<llvm::Function>(llvm::getUnderlyingObject(pointer));
}

}  // namespace

void TrapWildAccesses(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (!IsWild(instruction)) continue;
      llvm::IRBuilder<>(&instruction)
          .CreateIntrinsic(llvm::Intrinsic::trap, {});
      if (!instruction.use_empty())
        instruction.replaceAllUsesWith(
            llvm::PoisonValue::get(instruction.getType()));
      instruction.eraseFromParent();
    }
  }
}

}  // namespace kiln::nvptx
