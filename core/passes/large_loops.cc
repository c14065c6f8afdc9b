#include "core/passes/large_loops.h"

#include <bit>

#include "core/source_mark.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"

namespace kiln {
namespace {

using llvm::Instruction;
using llvm::Loop;

// About where nvcc stops following `#pragma unroll`.
constexpr uint64_t kMostUnrolledInstructions = 12'000;
// Worth it to get an array into registers. LLVM alone stops at 16,384.
constexpr uint64_t kMostInstructionsForArray = 48'000;
// A quarter of a thread's.
constexpr uint64_t kMostHoistedRegisters = 64;

bool IsFromSource(const Loop& loop) {
  return loop.getHeader()->getParent()->hasFnAttribute(kFromSource);
}

// What it indexes by a variable, if anything.
const llvm::Value* FindIndexed(const Instruction& instruction) {
  const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
  return address == nullptr || address->hasAllConstantIndices()
             ? nullptr
             : llvm::getUnderlyingObject(address);
}

// Turns a request to unroll without a count into one with a count.
struct BoundUnrolling : llvm::PassInfoMixin<BoundUnrolling> {
  // NOLINTNEXTLINE(readability-identifier-naming): LLVM calls it.
  static llvm::PreservedAnalyses run(Loop& loop, llvm::LoopAnalysisManager&,
                                     llvm::LoopStandardAnalysisResults& known,
                                     llvm::LPMUpdater&) {
    if (IsFromSource(loop) &&
        llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable")) {
      Bound(loop, known.SE.getSmallConstantTripCount(&loop));
    }
    return llvm::PreservedAnalyses::all();
  }

  static void Bound(Loop& loop, uint64_t turns) {
    uint64_t size = 0;
    // A local array gets into registers only if the loop is unrolled in full.
    bool has_array = false, has_parameter = false;
    for (const llvm::BasicBlock* block : loop.blocks()) {
      size += block->size();
      for (const llvm::Value* each : llvm::map_range(*block, FindIndexed)) {
        has_array |= llvm::isa_and_nonnull<llvm::AllocaInst>(each);
        has_parameter |= llvm::isa_and_nonnull<llvm::Argument>(each);
      }
    }
    if (turns * size <= kMostUnrolledInstructions) return;
    uint64_t count = std::bit_floor(kMostUnrolledInstructions / 2 / size);
    if (has_array && turns * size <= kMostInstructionsForArray) {
      count = turns;
    } else if (has_parameter &&
               !loop.getHeader()->getParent()->hasKernelCallingConv()) {
      // It may be a caller's array, which shows after inlining.
      return;
    }
    llvm::LLVMContext& context = loop.getHeader()->getContext();
    llvm::MDNode* bound = llvm::MDNode::get(
        context, {llvm::MDString::get(context, "llvm.loop.unroll.count"),
                  llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(
                      llvm::Type::getInt32Ty(context), count))});
    if (count < 2) {
      bound = llvm::MDNode::get(
          context, llvm::MDString::get(context, "llvm.loop.unroll.disable"));
    }
    loop.setLoopID(llvm::makePostTransformationMetadata(
        context, loop.getLoopID(), {"llvm.loop.unroll."}, {bound}));
  }
};

// What the loop's invariant arithmetic would hold all through it, once hoisted.
uint64_t RegistersOfInvariants(const Loop& loop) {
  llvm::SmallPtrSet<const llvm::Value*, 32> invariants;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const Instruction& each : *block) {
      const auto is_fixed = [&](const llvm::Value* operand) {
        return loop.isLoopInvariant(operand) || invariants.contains(operand);
      };
      if (!each.mayReadFromMemory() &&
          llvm::all_of(each.operands(), is_fixed) &&
          each.getType()->isSized() &&
          llvm::isSafeToSpeculativelyExecute(&each))
        invariants.insert(&each);
    }
  }
  const llvm::DataLayout& layout = loop.getHeader()->getDataLayout();
  uint64_t registers = 0;
  for (const llvm::Value* each : invariants) {
    if (llvm::any_of(each->users(), [&](const llvm::User* user) {
          return !invariants.contains(user);
        })) {
      registers += llvm::divideCeil(
          layout.getTypeStoreSize(each->getType()).getKnownMinValue(), 4);
    }
  }
  return registers;
}

}  // namespace

void RestrainOnLargeLoops(llvm::PassBuilder& builder,
                          llvm::PassInstrumentationCallbacks& callbacks) {
  // That is just before a loop is unrolled in full, and after those within it.
  builder.registerLateLoopOptimizationsEPCallback(
      [](llvm::LoopPassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(BoundUnrolling());
      });
  callbacks.registerShouldRunOptionalPassCallback(
      [](llvm::StringRef pass, const llvm::Any& unit) {
        if (pass != "LICMPass") return true;
        const Loop& loop = *llvm::any_cast<const Loop*>(unit);
        return !IsFromSource(loop) ||
               RegistersOfInvariants(loop) <= kMostHoistedRegisters;
      });
}

}  // namespace kiln
