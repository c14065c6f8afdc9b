#include "targets/amdgpu/spin_locks.h"

#include <optional>
#include <vector>

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace kiln::amdgpu {
namespace {

using llvm::Instruction;
using llvm::Value;
namespace pattern = llvm::PatternMatch;

struct Write {
  Value* address;
  Value* value;
};

std::optional<Write> AsWrite(Instruction& instruction) {
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    return Write{store->getPointerOperand(), store->getValueOperand()};
  if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return Write{swap->getPointerOperand(), swap->getNewValOperand()};
  auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  if (update == nullptr || update->getOperation() != llvm::AtomicRMWInst::Xchg)
    return std::nullopt;
  return Write{update->getPointerOperand(), update->getValOperand()};
}

// The value of `test` if `attempt` has found `old`, if nothing else counts.
std::optional<bool> Outcome(Value* test, Instruction& attempt,
                            const llvm::APInt& old) {
  const auto itself = pattern::m_Specific(&attempt);
  const llvm::APInt* number = nullptr;
  if (match(test, pattern::m_ExtractValue<1>(itself)) &&
      match(attempt.getOperand(1), pattern::m_APInt(number)))
    return old == *number;
  llvm::CmpPredicate predicate;
  if (match(test,
            m_ICmp(predicate,
                   m_CombineOr(itself, pattern::m_ExtractValue<0>(itself)),
                   pattern::m_APInt(number))))
    return llvm::ICmpInst::compare(old, *number, predicate);
  return std::nullopt;
}

struct Spin {
  Value* lock;
  // The loop's only exit.
  llvm::BranchInst* branch;
  bool leaves_if;
};

// Whether `attempt` is repeated until it finds a value which it then replaces,
// and which the code after the loop puts back.
std::optional<Spin> AsSpin(Instruction& attempt, const llvm::LoopInfo& loops,
                           const llvm::DominatorTree& dominators) {
  const llvm::Loop* loop = loops.getLoopFor(attempt.getParent());
  const Write taking = *AsWrite(attempt);
  if (loop == nullptr || loop->getExitingBlock() != attempt.getParent() ||
      !loop->isLoopInvariant(taking.address))
    return std::nullopt;
  auto* branch =
      llvm::dyn_cast<llvm::BranchInst>(attempt.getParent()->getTerminator());
  if (branch == nullptr) return std::nullopt;
  const bool leaves_if = !loop->contains(branch->getSuccessor(0));
  const auto* held = llvm::dyn_cast<llvm::ConstantInt>(taking.value);
  const auto* comparison =
      llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition());
  // An owner's number stands for any value but the free one.
  if (held == nullptr && (!llvm::isa<llvm::AtomicCmpXchgInst>(attempt) ||
                          (comparison != nullptr && !comparison->isEquality())))
    return std::nullopt;

  bool is_freed = false;
  for (Instruction& other : llvm::instructions(*attempt.getFunction())) {
    if (&other == &attempt) continue;
    if (loop->contains(&other)) {
      if (other.mayWriteToMemory() &&
          !llvm::isa<llvm::FenceInst, llvm::LoadInst>(other) &&
          !match(&other,
                 pattern::m_Intrinsic<llvm::Intrinsic::amdgcn_s_sleep>()))
        return std::nullopt;
      continue;
    }
    const std::optional<Write> freeing = AsWrite(other);
    const llvm::APInt* free = nullptr;
    is_freed |=
        freeing &&
        freeing->address->stripPointerCasts() ==
            taking.address->stripPointerCasts() &&
        freeing->value->getType() == taking.value->getType() &&
        match(freeing->value, pattern::m_APInt(free)) &&
        dominators.dominates(&attempt, &other) &&
        Outcome(branch->getCondition(), attempt, *free) == leaves_if &&
        Outcome(branch->getCondition(), attempt,
                held != nullptr ? held->getValue() : *free + 1) == !leaves_if;
  }
  if (!is_freed) return std::nullopt;
  return Spin{taking.address, branch, leaves_if};
}

// A winner traps if the first lane that goes on waiting wants its lock.
void Guard(const Spin& spin) {
  llvm::IRBuilder<> b(spin.branch);
  Value* test = spin.branch->getCondition();
  Value* wins = spin.leaves_if ? test : b.CreateNot(test);
  llvm::Type* word = b.getInt64Ty();
  Value* waiting = b.CreateIntrinsic(word, llvm::Intrinsic::amdgcn_ballot,
                                     {b.CreateNot(wins)});
  Value* first = b.CreateTrunc(
      b.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, waiting, b.getFalse()),
      b.getInt32Ty());
  Value* own = b.CreatePtrToInt(spin.lock, word);
  Value* wanted = b.CreateIntrinsic(word, llvm::Intrinsic::amdgcn_readlane,
                                    {own, b.CreateAnd(first, 63)});
  Value* is_endless = b.CreateAnd(
      {wins, b.CreateIsNotNull(waiting), b.CreateICmpEQ(own, wanted)});
  b.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(is_endless, spin.branch,
                                                   /*Unreachable=*/false));
  b.CreateIntrinsic(llvm::Intrinsic::trap, {});
}

}  // namespace

void TrapAtEndlessSpins(llvm::Module& module) {
  for (llvm::Function& function : module) {
    std::vector<Instruction*> attempts;
    for (Instruction& each : llvm::instructions(function)) {
      if (each.isAtomic() && !each.use_empty() && AsWrite(each))
        attempts.push_back(&each);
    }
    if (attempts.empty()) continue;
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    std::vector<Spin> spins;
    for (Instruction* attempt : attempts) {
      if (const std::optional<Spin> spin = AsSpin(*attempt, loops, dominators))
        spins.push_back(*spin);
    }
    for (const Spin& spin : spins) Guard(spin);
  }
}

}  // namespace kiln::amdgpu
