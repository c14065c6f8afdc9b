#include "core/passes/optimize.h"

#include <optional>
#include <string>
#include <vector>

#include "core/passes/eager_inlining.h"
#include "core/passes/errata/common.h"
#include "core/passes/futile_promotion.h"
#include "core/passes/large_loops.h"
#include "core/target.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"

namespace kiln {

namespace {

void UnsettleCallers(const llvm::Module& module, llvm::StringSet<>& settled) {
  std::vector<const llvm::Function*> changed;
  for (const llvm::Function& function : module) {
    if (!function.isDeclaration() && !settled.contains(function.getName()))
      changed.push_back(&function);
  }
  for (size_t i = 0; i < changed.size(); ++i) {
    for (const llvm::User* user : changed[i]->users()) {
      const auto* use = llvm::dyn_cast<llvm::Instruction>(user);
      if (use != nullptr && settled.erase(use->getFunction()->getName()))
        changed.push_back(use->getFunction());
    }
  }
}

bool IsSettled(const llvm::Any& unit, const llvm::StringSet<>& settled) {
  if (const auto* function = llvm::any_cast<const llvm::Function*>(&unit)) {
    return settled.contains((*function)->getName());
  }
  const auto* loop = llvm::any_cast<const llvm::Loop*>(&unit);
  return loop != nullptr &&
         settled.contains((*loop)->getHeader()->getParent()->getName());
}

}  // namespace

void Optimize(llvm::Module& module, llvm::TargetMachine& machine,
              const TargetTraits& target, int level,
              llvm::StringSet<>& settled) {
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::OptNoneInstrumentation skip_optnone(/*DebugLogging=*/false);
  skip_optnone.registerCallbacks(callbacks);
  errata::GuardOptimizer(callbacks, target);
  SkipFutilePromotion(callbacks);

  if (!settled.empty()) {
    UnsettleCallers(module, settled);
    callbacks.registerShouldRunOptionalPassCallback(
        [&](llvm::StringRef, const llvm::Any& unit) {
          return !IsSettled(unit, settled);
        });
  }

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine, llvm::PipelineTuningOptions(),
                            std::nullopt, &callbacks);
  if (target.assembler_input == llvm::CodeGenFileType::AssemblyFile) {
    InlineSourceEagerly(module);
    RestrainOnLargeLoops(builder, callbacks);
  }
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);

  // By name, as opt does it: that also sets the vectorizers for the level.
  llvm::ModulePassManager passes;
  llvm::cantFail(builder.parsePassPipeline(
      passes, "default<O" + std::to_string(level) + ">"));
  passes.run(module, modules);
  settled.clear();
  for (const llvm::Function& function : module) {
    if (!function.isDeclaration() && function.hasName())
      settled.insert(function.getName());
  }
}

}  // namespace kiln
