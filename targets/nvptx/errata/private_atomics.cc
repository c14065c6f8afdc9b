// private-atomic: `atom` cannot reach a thread's own memory, and need not.

#include <optional>
#include <vector>

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"
#include "targets/nvptx/errata/list.h"

namespace kiln::nvptx::errata {
namespace {

using llvm::Instruction;
using llvm::Value;

bool IsPrivate(const Value* object) {
  const auto* argument = llvm::dyn_cast<llvm::Argument>(object);
  return llvm::isa<llvm::AllocaInst>(object) ||
         (argument != nullptr && argument->hasByValAttr()) ||
         object->getType()->getPointerAddressSpace() ==
             llvm::NVPTXAS::ADDRESS_SPACE_LOCAL;
}

// Where a generic pointer may come from.
class Origins {
 public:
  explicit Origins(const llvm::Module& module) : module_(module) {}

  bool MayBePrivate(const Value* pointer, int depth = 0) {
    llvm::SmallVector<const Value*> objects;
    llvm::getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/256);
    return llvm::any_of(objects, [&](const Value* object) {
      if (IsPrivate(object)) return true;
      if (object->getType()->getPointerAddressSpace() != 0 ||
          llvm::isa<llvm::Constant>(object))
        return false;
      const auto* argument = llvm::dyn_cast<llvm::Argument>(object);
      return argument != nullptr ? IsPassedPrivate(*argument, depth)
                                 : AnyEscapes();
    });
  }

 private:
  bool IsPassedPrivate(const llvm::Argument& argument, int depth) {
    // Past that, the worst is assumed.
    constexpr int kDeepest = 3;
    const llvm::Function& function = *argument.getParent();
    if (function.hasKernelCallingConv()) return false;
    if (!function.hasLocalLinkage() || function.hasAddressTaken() ||
        depth == kDeepest)
      return true;
    return llvm::any_of(function.users(), [&](const llvm::User* user) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
      return call != nullptr &&
             MayBePrivate(call->getArgOperand(argument.getArgNo()), depth + 1);
    });
  }

  // Whether a load or a call can give the address of private memory.
  bool AnyEscapes() {
    const auto escapes = [](const Value& value) {
      return value.getType()->isPointerTy() && IsPrivate(&value) &&
             llvm::PointerMayBeCaptured(&value, /*ReturnCaptures=*/true);
    };
    if (!any_escapes_) {
      any_escapes_ = llvm::any_of(module_, [&](const llvm::Function& function) {
        return llvm::any_of(function.args(), escapes) ||
               llvm::any_of(llvm::instructions(function), escapes);
      });
    }
    return *any_escapes_;
  }

  const llvm::Module& module_;
  std::optional<bool> any_escapes_;
};

// Returns a copy of `atomic` that runs in its place for private memory.
Instruction* BranchOnSpace(Instruction& atomic) {
  llvm::IRBuilder<> b(&atomic);
  Instruction *own = nullptr, *other = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(
      b.CreateIntrinsic(llvm::Intrinsic::nvvm_isspacep_local,
                        {atomic.getOperand(0)}),
      atomic.getIterator(), &own, &other);
  b.SetInsertPoint(&atomic);
  llvm::PHINode* old = b.CreatePHI(atomic.getType(), 2);
  atomic.replaceAllUsesWith(old);
  Instruction* copy = atomic.clone();
  copy->insertBefore(own->getIterator());
  atomic.moveBefore(other->getIterator());
  old->addIncoming(copy, own->getParent());
  old->addIncoming(&atomic, other->getParent());
  return copy;
}

void UpdatePlainly(Instruction& atomic) {
  llvm::SmallVector<const Value*> objects;
  llvm::getUnderlyingObjects(atomic.getOperand(0), objects);
  Instruction* plain =
      IsPrivate(atomic.getOperand(0)) || llvm::all_of(objects, IsPrivate)
          ? &atomic
          : BranchOnSpace(atomic);
  if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(plain)) {
    llvm::lowerAtomicRMWInst(update);
  } else {
    llvm::lowerAtomicCmpXchgInst(llvm::cast<llvm::AtomicCmpXchgInst>(plain));
  }
}

}  // namespace

void UpdatePrivateMemoryPlainly(llvm::Module& module) {
  Origins origins(module);
  std::vector<Instruction*> found;
  for (llvm::Function& function : module) {
    for (Instruction& atomic : llvm::instructions(function)) {
      if (!llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(atomic))
        continue;
      const Value* pointer = atomic.getOperand(0);
      if (pointer->getType()->getPointerAddressSpace() == 0
              ? origins.MayBePrivate(pointer)
              : IsPrivate(pointer))
        found.push_back(&atomic);
    }
  }
  for (Instruction* atomic : found) UpdatePlainly(*atomic);
}

}  // namespace kiln::nvptx::errata
