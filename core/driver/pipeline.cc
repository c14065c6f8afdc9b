#include "core/driver/pipeline.h"

#include "core/device_library.h"
#include "core/kernels.h"
#include "core/passes/check/operations.h"
#include "core/passes/check/resources.h"
#include "core/passes/debug_info.h"
#include "core/passes/errata/common.h"
#include "core/passes/float_options.h"
#include "core/passes/large_copies.h"
#include "core/passes/legalize/c_library.h"
#include "core/passes/legalize/math.h"
#include "core/passes/link_libraries.h"
#include "core/passes/opencl.h"
#include "core/passes/optimize.h"
#include "core/passes/shared_memory.h"
#include "core/passes/symbols.h"
#include "core/status_macros.h"

namespace kiln {

absl::Status Pipeline::Configure() {
  context_.stages.Begin("configure");
  // Naming the values that passes make takes time, and changes no code.
  context_.llvm_context.setDiscardValueNames(true);
  if (!job_.options.relocatable()) HideOpenClBodies(*module_);
  KILN_ASSIGN_OR_RETURN(
      backend_, context_.target->CreateBackend(job_, *module_, diagnostics_));
  context_.result.set_oldest_driver(backend_->oldest_driver());
  LimitDebugInfo(*module_, job_, diagnostics_);
  for (llvm::Function& function : *module_)
    ApplyFloatFlags(function, job_.options);
  if (traits_.triple.isGPU()) {
    errata_.Add(kBeforeOptimizer, LoopOverLargeCopies);
    errata::ListForSymbols(errata_, job_, traits_);
    errata::ListForOperations(errata_, backend_->machine(), traits_);
    errata::ListForVectors(errata_);
    errata::ListForAddresses(errata_);
  }
  backend_->ListErrata(errata_);
  errata_.Apply(kBeforeOptimizer, *module_);
  // Only now, since a kernel that is also called has become two functions.
  KILN_RETURN_IF_ERROR(
      ZeroSharedMemory(*module_, *context_.target, job_, diagnostics_));
  return diagnostics_.status();
}

absl::Status Pipeline::Optimize() {
  // The optimizer folds some math that would need a library, and brings in
  // other math and library calls of its own. What is linked has to be optimized
  // too.
  KILN_ASSIGN_OR_RETURN(bool has_new_code,
                        LegalizeAndLink(job_.options.codegen_only()));
  if (job_.options.codegen_only() && has_new_code) {
    diagnostics_.Note(
        codes::kOptimizedAnyway,
        "the module needs a device library, so it is optimized after "
        "linking although it is marked codegen-only");
  }
  has_new_code |= !job_.options.codegen_only();
  constexpr int kMostRounds = 3;
  llvm::StringSet<> settled;
  for (int round = 0; has_new_code && round < kMostRounds; ++round) {
    context_.stages.Begin("optimize");
    kiln::Optimize(*module_, backend_->machine(), traits_,
                   job_.optimization_level(), settled);
    KILN_ASSIGN_OR_RETURN(has_new_code, LegalizeAndLink(/*optimized=*/true));
  }
  return absl::OkStatus();
}

absl::Status Pipeline::Check() {
  context_.stages.Begin("check");
  kernels_ = DescribeKernels(*module_, traits_);
  CheckSymbolsAreDefined(*module_, traits_, job_.options.relocatable(),
                         diagnostics_);
  CheckOperations(*module_, job_, traits_, *backend_, diagnostics_);
  CheckSharedInitializers(*module_, traits_, diagnostics_);
  CheckLimits(*module_, kernels_, job_, traits_, backend_->limits(),
              diagnostics_);
  backend_->CheckModule(*module_, diagnostics_);
  return diagnostics_.status();
}

absl::Status Pipeline::Emit() {
  const Emitter emitter{context_, *backend_, errata_};
  KILN_RETURN_IF_ERROR(emitter.Emit(*module_, kernels_));
  return FinishKernels(std::move(kernels_), context_);
}

absl::Status Pipeline::EmitPart() {
  const Emitter emitter{context_, *backend_, errata_};
  KILN_RETURN_IF_ERROR(emitter.EmitPart(*module_, kernels_));
  context_.result.mutable_kernels()->Assign(kernels_.begin(), kernels_.end());
  return absl::OkStatus();
}

// Returns whether it has added functions. Intrinsics wait until the module is
// `optimized`, so that a module which LLVM can compile gets LLVM's code.
absl::StatusOr<bool> Pipeline::LegalizeAndLink(bool optimized) {
  context_.stages.Begin("legalize");
  const MathTable math = backend_->math();
  const bool defined = DefineCFunctions(*module_, math, job_.options);
  if (optimized) {
    for (llvm::Function& function : *module_) LegalizeMath(function, math);
  }

  context_.stages.Begin("link");
  KILN_ASSIGN_OR_RETURN(
      const std::vector<llvm::GlobalValue*> linked,
      LinkDeviceLibraries(*module_, backend_->device_libraries(), traits_,
                          diagnostics_));
  for (llvm::GlobalValue* symbol : linked) {
    auto* function = llvm::dyn_cast<llvm::Function>(symbol);
    if (function != nullptr) AllowApproximations(*function, math);
  }
  if (job_.optimization_level() == 0) PruneDeviceLibraries(linked);
  ApplyDenormalMode(*module_, job_.options);
  return defined || !linked.empty();
}

absl::Status FinishKernels(std::vector<v1::Kernel> kernels,
                           JobContext& context) {
  CheckRegisters(kernels, context.job.options, context.diagnostics);
  context.result.clear_kernels();
  for (v1::Kernel& kernel : kernels)
    *context.result.add_kernels() = std::move(kernel);
  return context.diagnostics.status();
}

}  // namespace kiln
