#include "core/passes/large_copies.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace kiln {
namespace {

constexpr uint64_t kMostBytesWrittenOut = 1024;

void DropInline(llvm::MemIntrinsic& call) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength());
  if (!call.isForceInlined() || length == nullptr ||
      length->getValue().ule(kMostBytesWrittenOut))
    return;
  llvm::SmallVector<llvm::Type*> overloads;
  llvm::Intrinsic::getIntrinsicSignature(call.getCalledFunction(), overloads);
  call.setCalledFunction(llvm::Intrinsic::getOrInsertDeclaration(
      call.getModule(),
      llvm::isa<llvm::MemSetInst>(call) ? llvm::Intrinsic::memset
                                        : llvm::Intrinsic::memcpy,
      overloads));
}

bool IsOnlyStored(const llvm::LoadInst& load) {
  return llvm::all_of(load.users(), llvm::IsaPred<llvm::StoreInst>);
}

void CopyLoaded(llvm::LoadInst& load, llvm::StoreInst& store, uint64_t bytes) {
  llvm::IRBuilder<> b(&store);
  if (load.getNextNode() == &store && !load.isVolatile()) {
    b.CreateMemMove(store.getPointerOperand(), store.getAlign(),
                    load.getPointerOperand(), load.getAlign(), bytes,
                    store.isVolatile());
    return;
  }
  // The source may change in between. If it does not, the optimizer drops this.
  llvm::BasicBlock& entry = store.getFunction()->getEntryBlock();
  llvm::AllocaInst* saved =
      llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(load.getType());
  saved->setAlignment(load.getAlign());
  llvm::IRBuilder<>(&load).CreateMemCpy(
      saved, load.getAlign(), load.getPointerOperand(), load.getAlign(), bytes,
      load.isVolatile());
  b.CreateMemCpy(store.getPointerOperand(), store.getAlign(), saved,
                 load.getAlign(), bytes, store.isVolatile());
}

void CopyConstant(llvm::Constant& value, llvm::StoreInst& store,
                  uint64_t bytes) {
  llvm::IRBuilder<> b(&store);
  if (llvm::Value* byte =
          llvm::isBytewiseValue(&value, store.getDataLayout())) {
    b.CreateMemSet(store.getPointerOperand(), byte, bytes, store.getAlign(),
                   store.isVolatile());
    return;
  }
  auto* table = new llvm::GlobalVariable(
      *store.getModule(), value.getType(),
      /*isConstant=*/true, llvm::GlobalValue::PrivateLinkage, &value);
  table->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
  table->setAlignment(store.getAlign());
  b.CreateMemCpy(store.getPointerOperand(), store.getAlign(), table,
                 store.getAlign(), bytes, store.isVolatile());
}

void ReplaceStore(llvm::StoreInst& store) {
  llvm::Value* value = store.getValueOperand();
  if (store.isAtomic() || value->getType()->isScalableTy()) return;
  const uint64_t bytes =
      store.getDataLayout().getTypeStoreSize(value->getType());
  if (bytes <= kMostBytesWrittenOut) return;
  auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  if (load != nullptr && !load->isAtomic() && IsOnlyStored(*load) &&
      (!load->isVolatile() || load->hasOneUse())) {
    CopyLoaded(*load, store, bytes);
    store.eraseFromParent();
    if (load->use_empty()) load->eraseFromParent();
  } else if (constant != nullptr && !constant->needsRelocation()) {
    CopyConstant(*constant, store, bytes);
    store.eraseFromParent();
  }
}

}  // namespace

void LoopOverLargeCopy(llvm::Instruction& instruction) {
  if (auto* call = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    DropInline(*call);
  } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    ReplaceStore(*store);
  }
}

}  // namespace kiln
