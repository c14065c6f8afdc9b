#include "targets/nvptx/atomics.h"

#include <string>
#include <vector>

#include "core/text.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

namespace kiln::nvptx {
namespace {

using llvm::AtomicCmpXchgInst;
using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;
using llvm::Instruction;
using llvm::Value;
namespace space = llvm::NVPTXAS;

// libdevice names a clang too, in every module that it is linked into.
bool IsClangs(const llvm::Module& module) {
  const llvm::NamedMDNode* producers = module.getNamedMetadata("llvm.ident");
  if (producers == nullptr) return false;
  return llvm::any_of(producers->operands(), [](const llvm::MDNode* producer) {
    const llvm::StringRef name =
        llvm::cast<llvm::MDString>(producer->getOperand(0))->getString();
    return name.contains("clang version") &&
           !name.starts_with("clang version 3.8.0");
  });
}

// The operation and the kind of type of PTX's `atom`; null if it has none.
const char* NativeForm(AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case AtomicRMWInst::Xchg:
      return "exch.b";
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub:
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
    case AtomicRMWInst::UIncWrap:
      return "inc.u";
    case AtomicRMWInst::UDecWrap:
      return "dec.u";
    case AtomicRMWInst::FAdd:
      return "add.f";
    default:
      return nullptr;
  }
}

// Null for a space that `atom` cannot reach.
const char* SpaceSuffix(unsigned address_space) {
  switch (address_space) {
    case space::ADDRESS_SPACE_GENERIC:
      return "";
    case space::ADDRESS_SPACE_GLOBAL:
      return ".global";
    case space::ADDRESS_SPACE_SHARED:
      return ".shared";
    case space::ADDRESS_SPACE_SHARED_CLUSTER:
      return ".shared::cluster";
    default:
      return nullptr;
  }
}

const char* OrderingSuffix(AtomicOrdering ordering) {
  if (llvm::isAcquireOrStronger(ordering))
    return llvm::isReleaseOrStronger(ordering) ? ".acq_rel" : ".acquire";
  return llvm::isReleaseOrStronger(ordering) ? ".release" : "";
}

const char* ScopeSuffix(const AtomicRMWInst& update) {
  const llvm::StringRef name = update.getContext()
                                   .getSyncScopeName(update.getSyncScopeID())
                                   .value_or("");
  if (name == "block") return ".cta";
  if (name == "cluster") return ".cluster";
  return name == "device" ? ".gpu" : ".sys";
}

uint64_t BitsOf(const Instruction& access) {
  return access.getDataLayout().getTypeStoreSizeInBits(access.getAccessType());
}

const char* RegisterOf(uint64_t bits) {
  if (bits == 16) return "h";
  return bits == 32 ? "r" : "l";
}

AtomicOrdering OrderingOf(const Instruction& access) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&access))
    return load->getOrdering();
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&access))
    return store->getOrdering();
  if (const auto* update = llvm::dyn_cast<AtomicRMWInst>(&access))
    return update->getOrdering();
  return llvm::cast<AtomicCmpXchgInst>(access).getMergedOrdering();
}

void SetOrdering(Instruction& access, AtomicOrdering ordering) {
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&access)) {
    load->setOrdering(ordering);
  } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) {
    store->setOrdering(ordering);
  } else if (auto* update = llvm::dyn_cast<AtomicRMWInst>(&access)) {
    update->setOrdering(ordering);
  } else {
    auto& exchange = llvm::cast<AtomicCmpXchgInst>(access);
    exchange.setSuccessOrdering(ordering);
    exchange.setFailureOrdering(
        AtomicCmpXchgInst::getStrongestFailureOrdering(ordering));
  }
}

// PTX has no sequentially consistent access: it is a fence and then one that
// acquires, or for a store releases.
void SplitSequential(Instruction& access) {
  if (OrderingOf(access) != AtomicOrdering::SequentiallyConsistent) return;
  llvm::IRBuilder<>(&access).CreateFence(AtomicOrdering::SequentiallyConsistent,
                                         *llvm::getAtomicSyncScopeID(&access));
  SetOrdering(access, llvm::isa<llvm::StoreInst>(access)
                          ? AtomicOrdering::Release
                          : AtomicOrdering::Acquire);
}

void OrderByFences(Instruction& access) {
  const AtomicOrdering ordering = OrderingOf(access);
  if (!llvm::isStrongerThanMonotonic(ordering)) return;
  const llvm::SyncScope::ID scope = *llvm::getAtomicSyncScopeID(&access);
  llvm::IRBuilder<> b(&access);
  if (llvm::isReleaseOrStronger(ordering)) b.CreateFence(ordering, scope);
  if (llvm::isAcquireOrStronger(ordering) && access.hasAtomicLoad())
    b.CreateFence(AtomicOrdering::Acquire, scope)->moveAfter(&access);
  SetOrdering(access, AtomicOrdering::Monotonic);
}

// `atom` cannot reach a thread's own memory, and need not.
bool IsPrivate(const Value* pointer) {
  llvm::SmallVector<const Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects);
  return llvm::all_of(objects, [](const Value* object) {
    const auto* argument = llvm::dyn_cast<llvm::Argument>(object);
    return llvm::isa<llvm::AllocaInst>(object) ||
           (argument != nullptr && argument->hasByValAttr()) ||
           object->getType()->getPointerAddressSpace() ==
               space::ADDRESS_SPACE_LOCAL;
  });
}

void Replace(Instruction& instruction, Value* value) {
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

// LLVM cannot keep an access to a vector in one piece.
void AccessAsInteger(Instruction& access) {
  llvm::IRBuilder<> b(&access);
  llvm::Type* type = access.getAccessType();
  llvm::Type* bits = b.getIntNTy(BitsOf(access));
  llvm::Type* numbers = type->isPtrOrPtrVectorTy()
                            ? access.getDataLayout().getIntPtrType(type)
                            : type;
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) {
    store->setOperand(0, b.CreateBitCast(b.CreateBitOrPointerCast(
                                             store->getValueOperand(), numbers),
                                         bits));
    return;
  }
  auto& load = llvm::cast<llvm::LoadInst>(access);
  llvm::LoadInst* whole = b.CreateAlignedLoad(
      bits, load.getPointerOperand(), load.getAlign(), load.isVolatile());
  whole->setAtomic(load.getOrdering(), load.getSyncScopeID());
  Replace(load,
          b.CreateBitOrPointerCast(b.CreateBitCast(whole, numbers), type));
}

// For a narrow and, or or xor, which LLVM would widen to a native one.
void UpdateInLoop(AtomicRMWInst& update) {
  llvm::BasicBlock* before = update.getParent();
  llvm::BasicBlock* loop = before->splitBasicBlock(&update);
  llvm::BasicBlock* after = loop->splitBasicBlock(update.getNextNode());
  loop->getTerminator()->eraseFromParent();

  llvm::IRBuilder<> b(before->getTerminator());
  llvm::LoadInst* first = b.CreateAlignedLoad(
      update.getType(), update.getPointerOperand(), update.getAlign());
  first->setAtomic(AtomicOrdering::Monotonic, update.getSyncScopeID());

  b.SetInsertPoint(&update);
  llvm::PHINode* old = b.CreatePHI(update.getType(), 2);
  AtomicCmpXchgInst* exchange = b.CreateAtomicCmpXchg(
      update.getPointerOperand(), old,
      llvm::buildAtomicRMWValue(update.getOperation(), b, old,
                                update.getValOperand()),
      update.getAlign(), update.getOrdering(), AtomicOrdering::Monotonic,
      update.getSyncScopeID());
  exchange->setVolatile(update.isVolatile());
  old->addIncoming(first, before);
  old->addIncoming(b.CreateExtractValue(exchange, 0), loop);
  b.CreateCondBr(b.CreateExtractValue(exchange, 1), after, loop);
  Replace(update, old);
}

// Fences round LLVM's own instruction could not widen its scope, and would
// order more than is asked for.
void UpdateInAssembly(AtomicRMWInst& update) {
  llvm::IRBuilder<> b(&update);
  const uint64_t bits = BitsOf(update);
  Value* pointer = update.getPointerOperand();
  Value* operand =
      b.CreateBitOrPointerCast(update.getValOperand(), b.getIntNTy(bits));
  if (update.getOperation() == AtomicRMWInst::Sub)
    operand = b.CreateNeg(operand);
  const char* form = NativeForm(update.getOperation());
  if (bits == 16)
    form = update.getType()->isHalfTy() ? "add.noftz.f" : "add.noftz.bf";
  const std::string text =
      Format("atom{0}{1}{2}.{3}{4} $0, [$1], $2;",
             OrderingSuffix(update.getOrdering()), ScopeSuffix(update),
             SpaceSuffix(update.getPointerAddressSpace()), form, bits);
  const std::string constraints =
      Format("={0},{1},{0},~{{memory}", RegisterOf(bits),
             RegisterOf(update.getDataLayout().getPointerSizeInBits(
                 update.getPointerAddressSpace())));
  auto* type = llvm::FunctionType::get(
      operand->getType(), {pointer->getType(), operand->getType()}, false);
  Value* old = b.CreateCall(
      llvm::InlineAsm::get(type, text, constraints, /*hasSideEffects=*/true),
      {pointer, operand});
  Replace(update, b.CreateBitOrPointerCast(old, update.getType()));
}

class Mender {
 public:
  Mender(const llvm::Module& module, const Architecture& architecture,
         Version ptx)
      : architecture_(architecture), ptx_(ptx), is_clangs_(IsClangs(module)) {}

  void Mend(Instruction& atomic) const {
    if (llvm::getAtomicSyncScopeID(&atomic) == llvm::SyncScope::SingleThread) {
      // PTX has no such scope, and nothing interrupts a thread.
      if (llvm::isa<llvm::FenceInst>(atomic)) {
        atomic.eraseFromParent();
        return;
      }
      SetOrdering(atomic, AtomicOrdering::Monotonic);
      llvm::setAtomicSyncScopeID(
          &atomic, atomic.getContext().getOrInsertSyncScopeID("block"));
    }
    if (llvm::isa<llvm::FenceInst>(atomic)) return;
    auto* update = llvm::dyn_cast<AtomicRMWInst>(&atomic);
    auto* exchange = llvm::dyn_cast<AtomicCmpXchgInst>(&atomic);
    if (update != nullptr && IsPrivate(update->getPointerOperand())) {
      llvm::lowerAtomicRMWInst(update);
      return;
    }
    if (exchange != nullptr && IsPrivate(exchange->getPointerOperand())) {
      llvm::lowerAtomicCmpXchgInst(exchange);
      return;
    }
    if (update != nullptr && MayBeCudas(*update)) return;

    if (!Has("sm_70")) OrderByFences(atomic);
    if (exchange != nullptr) return;
    if (BitsOf(atomic) == 128) SplitSequential(atomic);
    if (update != nullptr) {
      MendUpdate(*update);
    } else if (atomic.getAccessType()->isVectorTy()) {
      AccessAsInteger(atomic);
    }
  }

 private:
  bool Has(std::string_view feature) const {
    return HasFeature(architecture_, ptx_, feature).value_or(false);
  }

  // Whether LLVM makes one `atom` of it, with no ordering and no scope.
  bool IsNative(const AtomicRMWInst& update) const {
    const uint64_t bits = BitsOf(update);
    const llvm::Type* type = update.getType();
    switch (update.getOperation()) {
      case AtomicRMWInst::FAdd:
        return type->isFloatTy() || (type->isDoubleTy() && Has("sm_60")) ||
               (type->isHalfTy() && Has("sm_70") && Has("ptx63")) ||
               (type->isBFloatTy() && Has("sm_90"));
      case AtomicRMWInst::UIncWrap:
      case AtomicRMWInst::UDecWrap:
        return bits == 32;
      default:
        return NativeForm(update.getOperation()) != nullptr &&
               (bits == 32 || bits == 64);
    }
  }

  bool MayBeCudas(const AtomicRMWInst& update) const {
    return is_clangs_ && IsNative(update) && BitsOf(update) >= 32 &&
           update.getOrdering() == AtomicOrdering::SequentiallyConsistent &&
           update.getSyncScopeID() == llvm::SyncScope::System;
  }

  void MendUpdate(AtomicRMWInst& update) const {
    const unsigned address_space = update.getPointerAddressSpace();
    if (SpaceSuffix(address_space) == nullptr) return;
    // Before sm_60 an atomic has no scope to choose.
    const bool needs_wider_scope =
        update.getSyncScopeID() == llvm::SyncScope::System && Has("sm_60") &&
        (address_space == space::ADDRESS_SPACE_GENERIC ||
         address_space == space::ADDRESS_SPACE_GLOBAL);
    if (update.getOrdering() == AtomicOrdering::Monotonic && !needs_wider_scope)
      return;
    if (IsNative(update)) {
      SplitSequential(update);
      UpdateInAssembly(update);
    } else if (BitsOf(update) < 32 &&
               llvm::is_contained(
                   {AtomicRMWInst::And, AtomicRMWInst::Or, AtomicRMWInst::Xor},
                   update.getOperation())) {
      SplitSequential(update);
      UpdateInLoop(update);
    }
  }

  const Architecture& architecture_;
  Version ptx_;
  bool is_clangs_;
};

}  // namespace

void MendAtomics(llvm::Module& module, const Architecture& architecture,
                 Version ptx) {
  std::vector<Instruction*> atomics;
  for (llvm::Function& function : module) {
    for (Instruction& instruction : llvm::instructions(function)) {
      if (instruction.isAtomic()) atomics.push_back(&instruction);
    }
  }
  const Mender mender(module, architecture, ptx);
  for (Instruction* atomic : atomics) mender.Mend(*atomic);
}

Value* EmitAtomic(Builder& b, const AtomicUpdate& update,
                  llvm::SyncScope::ID scope) {
  AtomicRMWInst* atomic =
      b.CreateAtomicRMW(update.operation, update.pointer, update.value,
                        update.alignment, update.ordering, scope);
  atomic->setVolatile(update.is_volatile);
  if (scope == llvm::SyncScope::System) SplitSequential(*atomic);
  return atomic;
}

}  // namespace kiln::nvptx
