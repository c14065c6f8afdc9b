#include "core/traps.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

namespace kiln {

const llvm::Value* UpdatedPointer(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)
             ? instruction.getOperand(0)
             : nullptr;
}

bool PointsInto(const llvm::Value& pointer, unsigned space) {
  if (pointer.getType()->getPointerAddressSpace() == space) return true;
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(&pointer, objects);
  return !objects.empty() &&
         llvm::all_of(objects, [&](const llvm::Value* object) {
           return object->getType()->getPointerAddressSpace() == space;
         });
}

void ReplaceWithTrap(llvm::Instruction& instruction) {
  llvm::IRBuilder<>(&instruction).CreateIntrinsic(llvm::Intrinsic::trap, {});
  if (!instruction.use_empty()) {
    instruction.replaceAllUsesWith(
        llvm::PoisonValue::get(instruction.getType()));
  }
  instruction.eraseFromParent();
}

}  // namespace kiln
