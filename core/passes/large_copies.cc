#include "core/passes/large_copies.h"

#include <vector>

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace kiln {
namespace {

constexpr uint64_t kMostBytesWrittenOut = 1024;
// Those take LLVM less time, and on NVIDIA are wider than a loop's.
constexpr uint64_t kMostConstantBytesWrittenOut = 8192;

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

// LLVM cannot loop over the bytes behind a pointer that is not an integer.
template <typename Access>
bool IsLarge(const Access& access, uint64_t most = kMostBytesWrittenOut) {
  llvm::Type* type = llvm::getLoadStoreType(&access);
  const llvm::DataLayout& layout = access.getDataLayout();
  return !access.isAtomic() && !type->isScalableTy() &&
         layout.getTypeStoreSize(type) > most &&
         !layout.isNonIntegralAddressSpace(access.getPointerAddressSpace());
}

bool IsOnlyStored(const llvm::LoadInst& load) {
  return !load.use_empty() &&
         llvm::all_of(load.users(), [](const llvm::User* user) {
           const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
           return store != nullptr && IsLarge(*store);
         });
}

// Nothing can change the source before its one store.
bool IsStoredAtOnce(const llvm::LoadInst& load) {
  constexpr int kFarthest = 32;
  if (!load.hasOneUse() || load.isVolatile()) return false;
  const llvm::Instruction* next = load.getNextNode();
  for (int i = 0;
       i < kFarthest && !next->isTerminator() && !next->mayWriteToMemory();
       ++i) {
    next = next->getNextNode();
  }
  return next == load.user_back();
}

// Lets the next such copy have the same room on the stack.
void MarkLifetime(llvm::AllocaInst& saved, llvm::LoadInst& load) {
  llvm::Instruction* last = &load;
  for (llvm::User* user : load.users()) {
    auto* store = llvm::cast<llvm::StoreInst>(user);
    if (store->getParent() != load.getParent()) return;
    if (last->comesBefore(store)) last = store;
  }
  llvm::IRBuilder<>(&load).CreateLifetimeStart(&saved);
  llvm::IRBuilder<>(last->getNextNode()).CreateLifetimeEnd(&saved);
}

void CopyLoaded(llvm::LoadInst& load) {
  const uint64_t bytes = load.getDataLayout().getTypeStoreSize(load.getType());
  const llvm::Align alignment = load.getAlign();
  llvm::Value* source = load.getPointerOperand();
  const bool is_stored_at_once = IsStoredAtOnce(load);
  if (!is_stored_at_once) {
    llvm::BasicBlock& entry = load.getFunction()->getEntryBlock();
    llvm::AllocaInst* saved =
        llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(load.getType());
    saved->setAlignment(alignment);
    MarkLifetime(*saved, load);
    llvm::IRBuilder<>(&load).CreateMemCpy(saved, alignment, source, alignment,
                                          bytes, load.isVolatile());
    source = saved;
  }
  for (llvm::User* user : llvm::make_early_inc_range(load.users())) {
    auto* store = llvm::cast<llvm::StoreInst>(user);
    llvm::IRBuilder<> b(store);
    b.CreateMemTransferInst(
        is_stored_at_once ? llvm::Intrinsic::memmove : llvm::Intrinsic::memcpy,
        store->getPointerOperand(), store->getAlign(), source, alignment,
        b.getInt64(bytes), store->isVolatile());
    store->eraseFromParent();
  }
  load.eraseFromParent();
}

// It has no address or expression, which an initializer might not take.
bool IsPlainData(const llvm::Value* value) {
  const auto* parts = llvm::dyn_cast<llvm::ConstantAggregate>(value);
  return parts != nullptr ? llvm::all_of(parts->operand_values(), IsPlainData)
                          : llvm::isa<llvm::ConstantData>(value);
}

void CopyConstant(llvm::Constant& value, llvm::StoreInst& store) {
  const uint64_t bytes =
      store.getDataLayout().getTypeStoreSize(value.getType());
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

}  // namespace

void LoopOverLargeCopies(llvm::Module& module) {
  std::vector<llvm::LoadInst*> loads;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& each :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      if (auto* call = llvm::dyn_cast<llvm::MemIntrinsic>(&each)) {
        DropInline(*call);
      } else if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&each)) {
        if (IsLarge(*load) && IsOnlyStored(*load)) loads.push_back(load);
      } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&each)) {
        llvm::Value* value = store->getValueOperand();
        if (IsLarge(*store, kMostConstantBytesWrittenOut) &&
            IsPlainData(value)) {
          CopyConstant(*llvm::cast<llvm::Constant>(value), *store);
          store->eraseFromParent();
        }
      }
    }
  }
  for (llvm::LoadInst* load : loads) CopyLoaded(*load);
}

}  // namespace kiln
