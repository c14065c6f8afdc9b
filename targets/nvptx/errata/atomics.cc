// atomic-ordering: LLVM drops the ordering and the scope of an atomicrmw that
// PTX has an instruction for, and aborts on several other forms of atomics.

#include <string>

#include "core/rewriting.h"
#include "core/text.h"
#include "core/traps.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"
#include "targets/nvptx/errata/list.h"

namespace kiln::nvptx::errata {
namespace {

using llvm::AtomicCmpXchgInst;
using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;
using llvm::Instruction;
using llvm::Value;
namespace space = llvm::NVPTXAS;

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

// For an update of which LLVM would make the wrong `atom`.
void UpdateInLoop(AtomicRMWInst& update) {
  llvm::BasicBlock* before = update.getParent();
  llvm::BasicBlock* loop = before->splitBasicBlock(&update);
  llvm::BasicBlock* after = loop->splitBasicBlock(update.getNextNode());
  loop->getTerminator()->eraseFromParent();

  llvm::IRBuilder<> b(before->getTerminator());
  llvm::Type* bits = b.getIntNTy(BitsOf(update));
  llvm::LoadInst* first =
      b.CreateAlignedLoad(bits, update.getPointerOperand(), update.getAlign());
  first->setAtomic(AtomicOrdering::Monotonic, update.getSyncScopeID());

  b.SetInsertPoint(&update);
  llvm::PHINode* old = b.CreatePHI(bits, 2);
  Value* old_value = b.CreateBitCast(old, update.getType());
  Value* new_value = llvm::buildAtomicRMWValue(
      update.getOperation(), b, old_value, update.getValOperand());
  AtomicCmpXchgInst* exchange = b.CreateAtomicCmpXchg(
      update.getPointerOperand(), old, b.CreateBitCast(new_value, bits),
      update.getAlign(), update.getOrdering(), AtomicOrdering::Monotonic,
      update.getSyncScopeID());
  exchange->setVolatile(update.isVolatile());
  old->addIncoming(first, before);
  old->addIncoming(b.CreateExtractValue(exchange, 0), loop);
  b.CreateCondBr(b.CreateExtractValue(exchange, 1), after, loop);
  Replace(update, old_value);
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

// atomic-denormal (LLVM 200732): outside shared memory `atom.add.f32` flushes
// denormals. That is what CUDA's atomicAdd does, and so it stays unless the
// function asks in so many words that they be kept.
bool WouldFlush(const AtomicRMWInst& update) {
  return update.getOperation() == AtomicRMWInst::FAdd &&
         update.getType()->isFloatTy() &&
         update.getFunction()->getDenormalModeF32Raw() ==
             llvm::DenormalMode::getIEEE() &&
         !PointsInto(*update.getPointerOperand(), space::ADDRESS_SPACE_SHARED);
}

class Mender {
 public:
  Mender(const Architecture& architecture, Version ptx)
      : architecture_(architecture), ptx_(ptx) {}

  void operator()(Instruction& atomic) const {
    if (!atomic.isAtomic()) return;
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
    if (!Has("sm_70")) OrderByFences(atomic);
    if (exchange != nullptr) return;
    if (BitsOf(atomic) == 128) SplitSequential(atomic);
    if (update != nullptr) MendUpdate(*update);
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

  void MendUpdate(AtomicRMWInst& update) const {
    const unsigned address_space = update.getPointerAddressSpace();
    if (SpaceSuffix(address_space) == nullptr) return;
    if (WouldFlush(update)) {
      SplitSequential(update);
      return UpdateInLoop(update);
    }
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
};

void Relax(Instruction& atomic) {
  if (!llvm::isa<AtomicRMWInst, AtomicCmpXchgInst>(atomic) ||
      OrderingOf(atomic) != AtomicOrdering::SequentiallyConsistent ||
      llvm::getAtomicSyncScopeID(&atomic) != llvm::SyncScope::System)
    return;
  SetOrdering(atomic, AtomicOrdering::Monotonic);
  llvm::setAtomicSyncScopeID(
      &atomic, atomic.getContext().getOrInsertSyncScopeID("device"));
}

// scoped-unsigned-atomic: the intrinsics for a minimum or a maximum with a
// scope are signed, and clang uses them for unsigned numbers too.
void CompareUnsigned(Instruction& instruction) {
  namespace id = llvm::Intrinsic;
  auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return;
  const auto is = [&](id::ID a, id::ID b) {
    return call->getIntrinsicID() == a || call->getIntrinsicID() == b;
  };
  const bool is_max =
      is(id::nvvm_atomic_max_gen_i_cta, id::nvvm_atomic_max_gen_i_sys);
  if (!is_max &&
      !is(id::nvvm_atomic_min_gen_i_cta, id::nvvm_atomic_min_gen_i_sys))
    return;
  const bool in_block =
      is(id::nvvm_atomic_max_gen_i_cta, id::nvvm_atomic_min_gen_i_cta);
  Replace(
      *call,
      llvm::IRBuilder<>(call).CreateAtomicRMW(
          is_max ? AtomicRMWInst::UMax : AtomicRMWInst::UMin,
          call->getArgOperand(0), call->getArgOperand(1), std::nullopt,
          AtomicOrdering::Monotonic,
          call->getContext().getOrInsertSyncScopeID(in_block ? "block" : "")));
}

// cuda-atomic: clang writes CUDA's atomic functions, which are relaxed and
// reach the device, as seq_cst for the system. Until they are inlined, the
// names of its wrappers tell them: __iAtomicAdd, __ullAtomicMax_block.
void MendWrappers(llvm::Module& module) {
  for (llvm::Function& function : module) {
    llvm::StringRef name = function.getName();
    if (!name.consume_front("_ZL")) continue;
    const auto [type, operation] = name.ltrim("0123456789").split("Atomic");
    if (operation.empty() ||
        !llvm::is_contained(
            {"__i", "__u", "__ll", "__ill", "__ull", "__us", "__f", "__d"},
            type))
      continue;
    for (Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      Relax(instruction);
      if (type.starts_with("__u")) CompareUnsigned(instruction);
    }
  }
}

}  // namespace

void ListForAtomics(Errata& errata, const Job& job,
                    const Architecture& architecture, Version ptx) {
  errata.Add(kBeforeOptimizer, MendWrappers);
  if (job.options.nvptx().cuda_atomics()) errata.Add(kBeforeOptimizer, Relax);
  errata.Add(kBeforeCodegen, UpdatePrivateMemoryPlainly);
  errata.Add(kBeforeCodegen, Mender(architecture, ptx));
}

}  // namespace kiln::nvptx::errata
