#include "core/passes/futile_promotion.h"

#include <optional>

#include "core/llvm_options.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopPass.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassInstrumentation.h"

namespace kiln {
namespace {

using Options = std::optional<ScopedLlvmOptions>;

// Only what is stored is promoted, and a fence may change any variable.
bool IsFutile(const llvm::Loop& loop) {
  bool stores = false, fences = false;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction& instruction : *block) {
      fences |= llvm::isa<llvm::FenceInst>(instruction);
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
      if (store == nullptr) continue;
      if (!llvm::isa<llvm::GlobalVariable>(
              llvm::getUnderlyingObject(store->getPointerOperand())))
        return false;
      stores = true;
    }
  }
  return fences || !stores;
}

void Prepare(const llvm::Loop& loop, Options& options) {
  options.reset();
  if (IsFutile(loop)) options.emplace().Set("disable-licm-promotion", "true");
}

class BeforeLicm final : public llvm::LoopPass {
 public:
  explicit BeforeLicm(const llvm::Pass& licm) : LoopPass(id_), licm_(licm) {}

  // With the same needs, the two take each loop in turn.
  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
    licm_.getAnalysisUsage(usage);
    usage.setPreservesAll();
  }

  bool runOnLoop(llvm::Loop* loop, llvm::LPPassManager&) override {
    Prepare(*loop, options_);
    return false;
  }

  using LoopPass::doFinalization;
  // After a function's last loop.
  bool doFinalization() override {
    options_.reset();
    return false;
  }

 private:
  static inline char id_ = 0;
  const llvm::Pass& licm_;
  Options options_;
};

}  // namespace

void SkipFutilePromotion(llvm::PassInstrumentationCallbacks& callbacks) {
  callbacks.registerBeforeNonSkippedPassCallback(
      [options = std::make_unique<Options>()](llvm::StringRef pass,
                                              const llvm::Any& unit) {
        if (pass == "LICMPass")
          Prepare(*llvm::any_cast<const llvm::Loop*>(unit), *options);
      });
}

std::unique_ptr<llvm::Pass> SkipFutilePromotion(const llvm::Pass& licm) {
  return std::make_unique<BeforeLicm>(licm);
}

}  // namespace kiln
