#include "core/driver/execution.h"

#include <utility>
#include <vector>

#include "core/assembly_input.h"
#include "core/driver/inspect.h"
#include "core/driver/list_builtins.h"
#include "core/driver/llvm_diagnostics.h"
#include "core/driver/pack.h"
#include "core/driver/parts.h"
#include "core/driver/pipeline.h"
#include "core/kernels.h"
#include "core/passes/split/warnings.h"
#include "core/status_macros.h"

namespace kiln {
namespace {

using worker::v1::Order;

absl::Status Assemble(const InputFile& file, JobContext& context) {
  context.stages.Begin("assemble");
  v1::CompileResult& result = context.result;
  KILN_ASSIGN_OR_RETURN(
      std::string code,
      context.target->assembly_input()->Assemble(
          context.job, file.name(), file.data(), result, context.diagnostics));
  context.AddMachineCode(std::move(code));
  if (context.job.Wants(v1::ARTIFACT_KIND_ASSEMBLY))
    context.AddArtifact(v1::ARTIFACT_KIND_ASSEMBLY, std::string(file.data()));
  return FinishKernels({result.kernels().begin(), result.kernels().end()},
                       context);
}

void WarnOfNoKernel(const llvm::Module& module, const InputFile& file,
                    JobContext& context) {
  if (context.job.options.relocatable() ||
      llvm::any_of(module, [&](const llvm::Function& function) {
        return IsKernel(function, context.traits());
      })) {
    return;
  }
  context.diagnostics.Warning(
      codes::kNoKernels,
      "the module has no kernel: no function is defined with the target's "
      "kernel calling convention",
      {file.name()});
}

}  // namespace

absl::Status Execution::CompileFiles(worker::v1::Plan* plan) {
  JobContext& context = *context_;
  const InputFile& first = files_.front().file;
  KILN_ASSIGN_OR_RETURN(Loaded loaded, Load(files_, toolchain_, context));
  if (std::holds_alternative<Assembly>(loaded)) return Assemble(first, context);

  pipeline_ = std::make_unique<Pipeline>(
      context, std::get<std::unique_ptr<llvm::Module>>(std::move(loaded)));
  llvm::Module& module = pipeline_->module();
  positions_->Record(module);
  KILN_RETURN_IF_ERROR(pipeline_->Configure());
  if (plan != nullptr) {
    KILN_ASSIGN_OR_RETURN(*plan, Cut(*pipeline_, context));
    if (!plan->parts().empty()) {
      *plan->mutable_positions() = positions_->recorded();
      return absl::OkStatus();
    }
  }
  KILN_RETURN_IF_ERROR(pipeline_->Optimize());
  WarnOfNoKernel(module, first, context);
  KILN_RETURN_IF_ERROR(pipeline_->Check());
  if (context.job.locating) MarkInlineAssembly(module, context.diagnostics);
  return pipeline_->Emit();
}

void Execution::Run() {
  const TargetRegistry& targets = toolchain_.targets;
  switch (order_.job_case()) {
    case Order::kCompile:
      return Compile(order_.compile(), *answer_.mutable_compile());
    case Order::kExplain:
      return Explain(order_.explain(), *answer_.mutable_explain());
    case Order::kParts:
      return CompileParts(order_.parts(), *answer_.mutable_parts());
    case Order::kJoin:
      return Attempt(order_.join().goal(), *answer_.mutable_join(),
                     split::KeepSymbolOnly,
                     [&] { return Join(order_.join(), *context_); });
    case Order::kLocate:
      observer_("locate");
      *answer_.mutable_locate() = Locate(order_.locate(), toolchain_.inputs);
      return;
    case Order::kListBuiltins:
      observer_("builtins");
      *answer_.mutable_list_builtins() =
          ListBuiltins(targets, order_.list_builtins());
      return;
    case Order::kPack:
      observer_("pack");
      *answer_.mutable_pack() = Pack(targets, order_.pack());
      return;
    case Order::kInspect:
      observer_("inspect");
      *answer_.mutable_inspect() = Inspect(targets, order_.inspect());
      return;
    case Order::JOB_NOT_SET:
      return;
  }
}

// Positions of instructions would slow every compile, so they are sought only
// when a diagnostic turns out to lack one.
void Execution::Compile(const worker::v1::CompileJob& job,
                        worker::v1::ResultOrPlan& answer) {
  files_ = toolchain_.inputs.Recognize(job.modules());
  v1::CompileResult& result = *answer.mutable_result();
  AttemptWithFiles(job.goal(), result,
                   [&] { return CompileFiles(answer.mutable_plan()); });
  if (!context_->diagnostics.lacks_positions()) return;
  AttemptWithFiles(job.goal(), located_, [&] {
    StartLocating();
    // A warning is not worth a second compile.
    return result.outcome() == v1::OUTCOME_SUCCEEDED
               ? Load(files_, toolchain_, *context_).status()
               : CompileFiles(nullptr);
  });
  TakePositions(located_, result);
}

void Execution::CompileParts(const worker::v1::PartsJob& job,
                             worker::v1::CompiledParts& answer) {
  for (const std::string& text : job.texts()) {
    Attempt(job.goal(), *answer.add_results(), split::KeepSymbolOnly, [&] {
      KILN_ASSIGN_OR_RETURN(auto part, LoadPart(text, *context_));
      pipeline_ = std::make_unique<Pipeline>(*context_, std::move(part));
      return CompilePart(*pipeline_, *context_);
    });
  }
}

void Execution::Explain(const worker::v1::CompileJob& job,
                        v1::CompileResult& result) {
  files_ = toolchain_.inputs.Recognize(job.modules());
  AttemptWithFiles(job.goal(), result, [&] {
    StartLocating();
    return CompileFiles(nullptr);
  });
  if (result.outcome() != v1::OUTCOME_SUCCEEDED) return;
  // The cut was at fault, as when inline assembly names a symbol. The binary
  // must not have the line tables.
  located_.Swap(&result);
  AttemptWithFiles(job.goal(), result, [&] { return CompileFiles(nullptr); });
  TakePositions(located_, result);
}

void Execution::StartLocating() {
  context_->job.locating = true;
  context_->job.options.set_debug_info(v1::DEBUG_INFO_LINES);
}

void Execution::AttemptWithFiles(const worker::v1::Goal& goal,
                                 v1::CompileResult& result,
                                 const Steps& steps) {
  positions_.emplace(files_);
  Attempt(
      goal, result, [this](Place& place) { positions_->Complete(place); },
      steps);
}

void Execution::Attempt(const worker::v1::Goal& goal, v1::CompileResult& result,
                        std::function<void(Place&)> complete,
                        const Steps& steps) {
  // First, since it lives in the context, and its backend holds LLVM's options.
  pipeline_.reset();
  context_.emplace(result, observer_, std::move(complete));
  absl::Status status = context_->Start(toolchain_.targets, goal);
  if (status.ok()) status = steps();
  context_->Finish(status);
}

bool Execution::Abandon(std::string_view reason, std::string_view function) {
  if (!context_) return false;
  ReportLlvmFatalError(reason, context_->stages.current(),
                       context_->job.architecture, function,
                       context_->diagnostics);
  context_->Finish(context_->diagnostics.status());
  return true;
}

Execution::Execution(const Toolchain& toolchain, const Order& order,
                     worker::v1::Answer& answer, StageObserver observer)
    : toolchain_(toolchain),
      order_(order),
      answer_(answer),
      observer_(std::move(observer)) {}

Execution::~Execution() = default;

}  // namespace kiln
