// A lane of the mask that is absent from a call may have exited, or be about
// to. But if two lanes each miss the other, neither has: they were to meet.

#include "inputs/source/clang/meetings.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace kiln::source {
namespace {

using llvm::CallBase;
using llvm::Function;
using llvm::Value;
using Functions = llvm::SmallSetVector<const Function*, 16>;

// __KILN_NO_MASK: HIP's forms take the lanes that are there.
constexpr uint64_t kNoMask = INT64_MAX;
// Instructions, for each function.
constexpr size_t kMostInlined = 10000;

// One of kiln_warps.cuh whose first parameter is a mask.
bool TakesMask(const Function& function) {
  llvm::StringRef name = function.getName();
  size_t length = 0;
  if (!name.consume_front("_ZL") || name.consumeInteger(10, length) ||
      function.arg_empty() || !function.getArg(0)->getType()->isIntegerTy(64))
    return false;
  name = name.take_front(length);
  return name == "__syncwarp" ||
         (name.starts_with("__") && name.ends_with("_sync"));
}

bool LeadsToMeeting(const CallBase& call, const Functions& meeting) {
  const Function* callee = call.getCalledFunction();
  if (!meeting.contains(callee)) return false;
  if (!TakesMask(*callee)) return true;
  const auto* mask = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
  return mask == nullptr || !mask->equalsInt(kNoMask);
}

// Those that take a mask, and all that call them.
Functions FindMeetingFunctions(const llvm::Module& module) {
  Functions found;
  for (const Function& function : module) {
    if (TakesMask(function)) found.insert(&function);
  }
  for (size_t i = 0; i < found.size(); ++i) {
    for (const llvm::User* user : found[i]->users()) {
      const auto* call = llvm::dyn_cast<CallBase>(user);
      if (call != nullptr && LeadsToMeeting(*call, found))
        found.insert(call->getFunction());
    }
  }
  return found;
}

// A call that each turn of a loop makes counts as the loop itself, so that two
// loops in a row are no rivals.
llvm::BasicBlock* PlaceOf(CallBase& call, const llvm::LoopInfo& loops,
                          const llvm::DominatorTree& before) {
  llvm::BasicBlock* place = call.getParent();
  for (const llvm::Loop* loop = loops.getLoopFor(place);
       loop != nullptr && loop->getExitingBlock() != nullptr &&
       loop->getLoopLatch() != nullptr &&
       before.dominates(place, loop->getLoopLatch());
       loop = loop->getParentLoop()) {
    place = loop->getHeader();
  }
  return place;
}

// Two calls are rivals if a lane can make either without the other.
std::vector<CallBase*> RivalCalls(Function& function,
                                  const Functions& meeting) {
  std::vector<CallBase*> calls;
  for (llvm::Instruction& each : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<CallBase>(&each);
    if (call != nullptr && LeadsToMeeting(*call, meeting))
      calls.push_back(call);
  }
  if (calls.size() < 2) return {};
  const llvm::DominatorTree before(function);
  const llvm::PostDominatorTree after(function);
  const llvm::LoopInfo loops(before);
  llvm::DenseMap<CallBase*, llvm::BasicBlock*> places;
  for (CallBase* call : calls) places[call] = PlaceOf(*call, loops, before);
  std::vector<CallBase*> rivals;
  for (CallBase* call : calls) {
    const llvm::BasicBlock* a = places[call];
    const auto is_rival = [&](const llvm::BasicBlock* b) {
      return !before.dominates(a, b) && !before.dominates(b, a) &&
             !after.dominates(a, b) && !after.dominates(b, a);
    };
    if (llvm::any_of(llvm::make_second_range(places), is_rival))
      rivals.push_back(call);
  }
  return rivals;
}

bool IsRecursive(const Function& function) {
  Functions callers;
  callers.insert(&function);
  for (size_t i = 0; i < callers.size(); ++i) {
    for (const llvm::User* user : callers[i]->users()) {
      const auto* call = llvm::dyn_cast<CallBase>(user);
      if (call == nullptr) continue;
      if (call->getFunction() == &function) return true;
      callers.insert(call->getFunction());
    }
  }
  return false;
}

// Returns the calls that take a mask, once the others are inlined.
std::vector<CallBase*> InlineHelpers(std::vector<CallBase*> calls,
                                     const Functions& meeting) {
  std::vector<CallBase*> meetings;
  size_t inlined = 0;
  for (size_t i = 0; i < calls.size(); ++i) {
    CallBase& call = *calls[i];
    if (!LeadsToMeeting(call, meeting)) continue;
    const Function& callee = *call.getCalledFunction();
    if (TakesMask(callee)) {
      meetings.push_back(&call);
    } else if (!callee.isInterposable() && !IsRecursive(callee) &&
               inlined + callee.getInstructionCount() <= kMostInlined) {
      inlined += callee.getInstructionCount();
      llvm::InlineFunctionInfo inlining;
      if (llvm::InlineFunction(call, inlining, /*MergeAttributes=*/true)
              .isSuccess())
        llvm::append_range(calls, inlining.InlinedCallSites);
    }
  }
  return meetings;
}

// Builds what a thread knows of its warp, which may be half of a wave.
class Warp {
 public:
  explicit Warp(llvm::IRBuilder<>& b) : b_(b) {
    Value* all = b.getInt32(~0U);
    lane_ = Call(
        llvm::Intrinsic::amdgcn_mbcnt_hi,
        {all, Call(llvm::Intrinsic::amdgcn_mbcnt_lo, {all, b.getInt32(0)})});
    start_ = b.CreateAnd(lane_, 32);
  }

  Value* Lane() { return b_.CreateAnd(lane_, 31); }

  Value* Ballot(Value* vote) {
    Value* wave = b_.CreateIntrinsic(b_.getInt64Ty(),
                                     llvm::Intrinsic::amdgcn_ballot, {vote});
    return b_.CreateTrunc(
        b_.CreateLShr(wave, b_.CreateZExt(start_, b_.getInt64Ty())),
        b_.getInt32Ty());
  }

  Value* Read(Value* word, Value* lane) {
    return Call(llvm::Intrinsic::amdgcn_ds_bpermute,
                {b_.CreateShl(b_.CreateAdd(start_, lane), 2), word});
  }

 private:
  Value* Call(llvm::Intrinsic::ID id, llvm::ArrayRef<Value*> arguments) {
    return b_.CreateIntrinsic(b_.getInt32Ty(), id, arguments);
  }

  llvm::IRBuilder<>& b_;
  Value* lane_;
  Value* start_;
};

void Guard(Function& function, const std::vector<CallBase*>& meetings) {
  llvm::IRBuilder<> b(&function.front().front());
  llvm::Type* word = b.getInt32Ty();
  Value* slot = b.CreateAlloca(word);
  b.SetInsertPointPastAllocas(&function);
  b.CreateStore(b.getInt32(0), slot);
  Warp warp(b);
  for (CallBase* call : meetings) {
    b.SetInsertPoint(call);
    Value* mask = b.CreateTrunc(call->getArgOperand(0), word);
    Value* absent = b.CreateAnd(mask, b.CreateNot(warp.Ballot(b.getTrue())));
    b.CreateStore(b.CreateOr(b.CreateLoad(word, slot), absent), slot);
  }

  std::vector<llvm::Instruction*> returns;
  for (llvm::BasicBlock& block : function) {
    if (llvm::isa<llvm::ReturnInst>(block.back()))
      returns.push_back(&block.back());
  }
  for (llvm::Instruction* end : returns) {
    b.SetInsertPoint(end);
    Value* missed = b.CreateLoad(word, slot);
    // Each lane asks the first of those that it missed, and that missed some.
    Value* suspects =
        b.CreateAnd(missed, warp.Ballot(b.CreateIsNotNull(missed)));
    Value* theirs = warp.Read(
        missed,
        b.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, suspects, b.getFalse()));
    Value* is_missed =
        b.CreateTrunc(b.CreateLShr(theirs, warp.Lane()), b.getInt1Ty());
    b.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
        b.CreateAnd(b.CreateIsNotNull(suspects), is_missed), end,
        /*Unreachable=*/false));
    b.CreateIntrinsic(llvm::Intrinsic::trap, {});
  }
}

}  // namespace

void TrapAtMissedMeetings(llvm::Module& module) {
  const Functions meeting = FindMeetingFunctions(module);
  for (Function& function : module) {
    if (!meeting.contains(&function) || TakesMask(function)) continue;
    const std::vector<CallBase*> meetings =
        InlineHelpers(RivalCalls(function, meeting), meeting);
    if (!meetings.empty()) Guard(function, meetings);
  }
}

}  // namespace kiln::source
