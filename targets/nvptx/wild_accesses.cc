#include "targets/nvptx/wild_accesses.h"

#include "core/traps.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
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
  const llvm::Value* updated = UpdatedPointer(instruction);
  const llvm::Value* pointer =
      updated != nullptr ? updated
                         : llvm::getLoadStorePointerOperand(&instruction);
  if (pointer == nullptr) return false;
  const bool writes = !llvm::isa<llvm::LoadInst>(instruction);
  return (updated != nullptr && IsNull(updated)) ||
         (writes && PointsInto(*pointer, llvm::NVPTXAS::ADDRESS_SPACE_CONST)) ||
         llvm::isa<llvm::Function>(llvm::getUnderlyingObject(pointer));
}

}  // namespace

void TrapWildAccesses(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (IsWild(instruction)) ReplaceWithTrap(instruction);
    }
  }
}

}  // namespace kiln::nvptx
