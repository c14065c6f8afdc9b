#include "core/optimize.h"

#include <optional>
#include <string>

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"

namespace kiln {

void Optimize(llvm::Module& module, llvm::TargetMachine& machine, int level) {
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::OptNoneInstrumentation skip_optnone(/*DebugLogging=*/false);
  // Every pass pays for the callback, so only a module that needs it has it.
  const bool has_optnone = llvm::any_of(
      module,
      [](const llvm::Function& function) { return function.hasOptNone(); });
  if (has_optnone) skip_optnone.registerCallbacks(callbacks);

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine, llvm::PipelineTuningOptions(),
                            std::nullopt, has_optnone ? &callbacks : nullptr);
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
}

}  // namespace kiln
