#include "inputs/kiln_ir/lower/parameter_copies.h"

#include <algorithm>
#include <vector>

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IRBuilder.h"

namespace kiln::lower {
namespace {

using llvm::Instruction;
using llvm::Value;

// The slot and all that uses it but `store`, each after its operand. Nothing if
// any of that does more than to find an address and load from it.
std::vector<Instruction*> FindReads(llvm::AllocaInst& slot,
                                    const llvm::StoreInst& store) {
  std::vector<Instruction*> found = {&slot};
  for (size_t i = 0; i < found.size(); ++i) {
    if (llvm::isa<llvm::LoadInst>(found[i])) continue;
    for (llvm::User* user : found[i]->users()) {
      if (user == &store) continue;
      const auto* load = llvm::dyn_cast<llvm::LoadInst>(user);
      if (load != nullptr
              ? !load->isSimple()
              : !llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(
                    user))
        return {};
      found.push_back(llvm::cast<Instruction>(user));
    }
  }
  return found;
}

void Redirect(llvm::ArrayRef<Instruction*> reads, llvm::LoadInst& parameter) {
  llvm::DenseMap<const Value*, Value*> original = {
      {reads.front(), parameter.getPointerOperand()}};
  for (Instruction* read : reads.drop_front()) {
    Value* pointer = original.at(read->getOperand(0));
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(read)) {
      load->setOperand(0, pointer);
      load->setAlignment(std::min(load->getAlign(), parameter.getAlign()));
    } else if (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(read)) {
      original[read] = llvm::IRBuilder<>(step).CreateGEP(
          step->getSourceElementType(), pointer,
          llvm::SmallVector<Value*>(step->indices()), "",
          step->getNoWrapFlags());
    } else {
      original[read] = pointer;
    }
  }
}

}  // namespace

void ReadInPlace(llvm::LoadInst& parameter) {
  llvm::SmallPtrSet<const Value*, 4> tried;
  for (llvm::User* user : llvm::make_early_inc_range(parameter.users())) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store == nullptr || !store->isSimple()) continue;
    auto* slot = llvm::dyn_cast<llvm::AllocaInst>(
        store->getPointerOperand()->stripPointerCasts());
    if (slot == nullptr || slot->isArrayAllocation() ||
        slot->getAllocatedType() != parameter.getType() ||
        !tried.insert(slot).second)
      continue;
    const std::vector<Instruction*> reads = FindReads(*slot, *store);
    if (reads.empty()) continue;
    Redirect(reads, parameter);
    store->eraseFromParent();
    for (Instruction* read : llvm::reverse(reads)) {
      if (!llvm::isa<llvm::LoadInst>(read)) read->eraseFromParent();
    }
  }
  if (parameter.use_empty()) parameter.eraseFromParent();
}

}  // namespace kiln::lower
