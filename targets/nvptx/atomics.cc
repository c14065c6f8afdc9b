#include "targets/nvptx/atomics.h"

#include <string>

#include "core/text.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

namespace kiln::nvptx {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;
using llvm::Value;

// The operation and the kind of type of PTX's `atom`; null if it has none.
const char* NativeForm(AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case AtomicRMWInst::Xchg:
      return "exch.b";
    case AtomicRMWInst::Add:
      return "add.u";
    case AtomicRMWInst::And:
      return "and.b";
    case AtomicRMWInst::Or:
      return "or.b";
    case AtomicRMWInst::Xor:
      return "xor.b";
    case AtomicRMWInst::Max:
      return "max.s";
    case AtomicRMWInst::Min:
      return "min.s";
    case AtomicRMWInst::UMax:
      return "max.u";
    case AtomicRMWInst::UMin:
      return "min.u";
    case AtomicRMWInst::FAdd:
      return "add.f";
    default:
      return nullptr;
  }
}

// LLVM gives a cmpxchg its scope.
Value* CompareExchangeLoop(Builder& b, const AtomicUpdate& update) {
  llvm::Type* type = update.value->getType();
  llvm::Type* bits = b.getIntNTy(type->getScalarSizeInBits());
  llvm::BasicBlock* before = b.GetInsertBlock();
  auto* loop =
      llvm::BasicBlock::Create(b.getContext(), "", before->getParent());
  auto* after =
      llvm::BasicBlock::Create(b.getContext(), "", before->getParent());
  llvm::LoadInst* first =
      b.CreateAlignedLoad(bits, update.pointer, update.alignment);
  first->setAtomic(AtomicOrdering::Monotonic);
  b.CreateBr(loop);

  b.SetInsertPoint(loop);
  llvm::PHINode* expected = b.CreatePHI(bits, 2);
  Value* old = b.CreateBitCast(expected, type);
  Value* wanted =
      llvm::buildAtomicRMWValue(update.operation, b, old, update.value);
  llvm::AtomicCmpXchgInst* exchange = b.CreateAtomicCmpXchg(
      update.pointer, expected, b.CreateBitCast(wanted, bits), update.alignment,
      AtomicOrdering::Monotonic, AtomicOrdering::Monotonic);
  exchange->setVolatile(update.is_volatile);
  expected->addIncoming(first, before);
  expected->addIncoming(b.CreateExtractValue(exchange, 0), loop);
  b.CreateCondBr(b.CreateExtractValue(exchange, 1), after, loop);
  b.SetInsertPoint(after);
  return old;
}

Value* RelaxedInSystem(Builder& b, AtomicUpdate update) {
  if (update.operation == AtomicRMWInst::Sub) {
    update.operation = AtomicRMWInst::Add;
    update.value = b.CreateNeg(update.value);
  }
  llvm::Type* type = update.value->getType();
  const unsigned width = type->getScalarSizeInBits();
  const char* form = NativeForm(update.operation);
  if (form == nullptr || width < 32) return CompareExchangeLoop(b, update);

  const bool is_generic =
      update.pointer->getType()->getPointerAddressSpace() == 0;
  const char* integer_register = width == 32 ? "r" : "l";
  const char* float_register = width == 32 ? "f" : "d";
  return b.CreateCall(
      llvm::InlineAsm::get(
          llvm::FunctionType::get(type, {update.pointer->getType(), type},
                                  false),
          Format("atom.sys{0}.{1}{2} $0, [$1], $2;",
                 is_generic ? "" : ".global", form, width),
          Format("={0},l,{0},~{{memory}",
                 type->isIntegerTy() ? integer_register : float_register),
          /*hasSideEffects=*/true),
      {update.pointer, update.value});
}

}  // namespace

Value* EmitAtomic(Builder& b, const AtomicUpdate& update,
                  llvm::SyncScope::ID scope) {
  if (update.ordering == AtomicOrdering::SequentiallyConsistent) {
    b.CreateFence(update.ordering, scope);
  } else if (llvm::isReleaseOrStronger(update.ordering)) {
    b.CreateFence(AtomicOrdering::Release, scope);
  }
  Value* old = nullptr;
  if (update.scope == v1::SCOPE_SYSTEM &&
      update.pointer->getType()->getPointerAddressSpace() !=
          llvm::NVPTXAS::ADDRESS_SPACE_SHARED) {
    old = RelaxedInSystem(b, update);
  } else {
    AtomicRMWInst* atomic =
        b.CreateAtomicRMW(update.operation, update.pointer, update.value,
                          update.alignment, AtomicOrdering::Monotonic, scope);
    atomic->setVolatile(update.is_volatile);
    old = atomic;
  }
  if (llvm::isAcquireOrStronger(update.ordering)) {
    b.CreateFence(AtomicOrdering::Acquire, scope);
  }
  return old;
}

}  // namespace kiln::nvptx
