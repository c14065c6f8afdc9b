#include "core/pipeline.h"

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "core/codegen.h"
#include "core/debug_info.h"
#include "core/device_library.h"
#include "core/float_options.h"
#include "core/ir/source.h"
#include "core/ir/validate.h"
#include "core/job.h"
#include "core/kernels.h"
#include "core/link.h"
#include "core/llvm_diagnostics.h"
#include "core/llvm_reader.h"
#include "core/lower/lower.h"
#include "core/optimize.h"
#include "core/retarget.h"
#include "core/status_macros.h"
#include "core/symbols.h"
#include "core/text.h"
#include "core/verify.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace kiln {

class Compilation::Pipeline {
 public:
  Pipeline(const TargetRegistry& registry, const v1::CompileRequest& request,
           v1::CompileResult& result, StageObserver observer)
      : registry_(registry),
        request_(request),
        result_(result),
        observer_(std::move(observer)),
        diagnostics_(result) {
    ForwardLlvmDiagnostics(context_, diagnostics_);
  }

  absl::Status Run(std::string_view architecture) {
    KILN_RETURN_IF_ERROR(Start(architecture));
    KILN_ASSIGN_OR_RETURN(module_, Read(request_.module()));
    KILN_RETURN_IF_ERROR(LinkModules());
    KILN_RETURN_IF_ERROR(Configure());

    KILN_ASSIGN_OR_RETURN(const bool has_libraries, LinkLibraries());
    if (ShouldOptimize(has_libraries)) {
      OptimizeModule();
      // The target's passes bring in library calls of their own.
      KILN_ASSIGN_OR_RETURN(const bool has_more, LinkLibraries());
      if (has_more) OptimizeModule();
    }

    KILN_RETURN_IF_ERROR(Check());
    EmitIr();
    KILN_RETURN_IF_ERROR(EmitCode());
    return diagnostics_.status();
  }

  void Finish(const absl::Status& status) {
    EndStage();
    if (!status.ok() && diagnostics_.status().ok()) {
      diagnostics_.Error(codes::kInternalError, std::string(status.message()))
          .IgnoreError();
    }
    if (!status.ok()) {
      result_.clear_artifacts();
      return;
    }
    result_.set_outcome(v1::OUTCOME_SUCCEEDED);
    for (v1::Kernel& kernel : kernels_)
      *result_.add_kernels() = std::move(kernel);
    auto& artifacts = *result_.mutable_artifacts();
    std::sort(
        artifacts.pointer_begin(), artifacts.pointer_end(),
        [](const auto* a, const auto* b) { return a->kind() < b->kind(); });
  }

  void Abandon(std::string_view reason, std::string_view function) {
    ReportLlvmFatalError(reason, stage_, function, diagnostics_);
    Finish(diagnostics_.status());
  }

 private:
  using Clock = std::chrono::steady_clock;

  const Target& target() const { return *architecture_.target; }
  const TargetTraits& traits() const { return target().traits(); }

  absl::Status Start(std::string_view architecture) {
    BeginStage("read");
    result_.set_architecture(ToUtf8(architecture));
    KILN_ASSIGN_OR_RETURN(architecture_,
                          registry_.Find(architecture, diagnostics_));
    result_.set_architecture(architecture_.name);
    KILN_ASSIGN_OR_RETURN(job_,
                          MakeJob(request_, architecture_.name, diagnostics_));
    return absl::OkStatus();
  }

  // Returns a valid module for the target. The first one chooses the layout.
  absl::StatusOr<std::unique_ptr<llvm::Module>> Read(const v1::Module& source) {
    BeginStage("read");
    KILN_ASSIGN_OR_RETURN(std::unique_ptr<llvm::Module> module,
                          ir::Source::Recognizes(source) ? ReadKilnIr(source)
                                                         : ReadLlvmIr(source));
    KILN_RETURN_IF_ERROR(
        AdoptLayout(*module, source.name(),
                    module_ ? module_->getDataLayout()
                            : target().ChooseLayout(module->getDataLayout()),
                    diagnostics_));
    KeepKernels(*module, traits());
    return module;
  }

  absl::StatusOr<std::unique_ptr<llvm::Module>> ReadKilnIr(
      const v1::Module& source) {
    KILN_ASSIGN_OR_RETURN(const ir::Source input,
                          ir::Source::Read(source, diagnostics_));
    BeginStage("validate");
    KILN_RETURN_IF_ERROR(ir::Validate(input, diagnostics_));
    BeginStage("lower");
    KILN_ASSIGN_OR_RETURN(
        std::unique_ptr<llvm::Module> module,
        lower::Lower(input, target(), job_, context_, diagnostics_));
    // It knows the ranges of the intrinsics' immediates.
    BeginStage("verify");
    const auto no_text = [](llvm::AsmParserContext&) { return nullptr; };
    KILN_RETURN_IF_ERROR(Verify(*module, source, no_text, diagnostics_));
    return module;
  }

  absl::StatusOr<std::unique_ptr<llvm::Module>> ReadLlvmIr(
      const v1::Module& source) {
    const llvm::DataLayout default_layout =
        module_ ? module_->getDataLayout()
                : llvm::DataLayout(traits().triple.computeDataLayout());
    KILN_ASSIGN_OR_RETURN(
        std::unique_ptr<llvm::Module> module,
        ReadLlvm(source, default_layout, context_, diagnostics_));

    BeginStage("verify");
    KILN_RETURN_IF_ERROR(CheckTarget(*module, source.name(), architecture_,
                                     registry_, diagnostics_));
    AdoptTriple(*module, traits());
    const auto reread = [&](llvm::AsmParserContext& positions) {
      auto copy =
          ReadLlvm(source, default_layout, context_, diagnostics_, &positions)
              .value_or(nullptr);
      if (copy) AdoptTriple(*copy, traits());
      return copy;
    };
    KILN_RETURN_IF_ERROR(Verify(*module, source, reread, diagnostics_));

    return module;
  }

  absl::Status LinkModules() {
    for (const v1::Module& source : request_.link_modules()) {
      KILN_ASSIGN_OR_RETURN(std::unique_ptr<llvm::Module> module, Read(source));
      BeginStage("link");
      KILN_RETURN_IF_ERROR(
          LinkModule(*module_, std::move(module), source.name(), diagnostics_));
    }
    if (module_->global_values().empty() &&
        module_->getModuleInlineAsm().empty()) {
      return diagnostics_.Error(
          codes::kEmptyModule,
          "the module is empty: it has no function or variable",
          {request_.module().name()});
    }
    return absl::OkStatus();
  }

  absl::Status Configure() {
    BeginStage("configure");
    // Naming the values that passes make takes time, and changes no code.
    context_.setDiscardValueNames(true);
    KILN_ASSIGN_OR_RETURN(backend_,
                          target().CreateBackend(job_, *module_, diagnostics_));
    result_.set_oldest_driver(backend_->oldest_driver());
    LimitDebugInfo(*module_, job_.options.debug_info(), diagnostics_);
    ApplyFloatFlags(*module_, job_.options);
    return absl::OkStatus();
  }

  absl::StatusOr<bool> LinkLibraries() {
    BeginStage("link");
    KILN_ASSIGN_OR_RETURN(
        const std::vector<llvm::GlobalValue*> linked,
        LinkDeviceLibraries(*module_, backend_->device_libraries(), traits(),
                            diagnostics_));
    if (job_.optimization_level() == 0) PruneDeviceLibraries(linked);
    ApplyDenormalMode(*module_, job_.options);
    return !linked.empty();
  }

  bool ShouldOptimize(bool has_libraries) {
    if (!job_.options.codegen_only()) return true;
    // Unoptimized, they keep their code for every chip and every option.
    if (has_libraries) {
      diagnostics_.Note(codes::kOptimizedAnyway,
                        "the module calls a device library, so it is optimized "
                        "after linking although it is marked codegen-only");
    }
    return has_libraries;
  }

  void OptimizeModule() {
    BeginStage("optimize");
    Optimize(*module_, backend_->machine(), job_.optimization_level());
  }

  absl::Status Check() {
    BeginStage("check");
    kernels_ = DescribeKernels(*module_, traits());
    if (job_.options.relocatable()) return diagnostics_.status();
    if (kernels_.empty()) {
      diagnostics_.Warning(
          codes::kNoKernels,
          "the module has no kernel: no function is defined with "
          "the target's kernel calling convention",
          {request_.module().name()});
    }
    return CheckSymbolsAreDefined(*module_, traits(), diagnostics_);
  }

  void EmitIr() {
    if (job_.Wants(v1::ARTIFACT_KIND_LLVM_IR)) {
      BeginStage("print");
      AddArtifact(v1::ARTIFACT_KIND_LLVM_IR, "ll", Printed(*module_));
    }
    if (job_.Wants(v1::ARTIFACT_KIND_BITCODE)) {
      BeginStage("print");
      std::string bitcode;
      llvm::raw_string_ostream stream(bitcode);
      // Code generation depends on the order of uses.
      llvm::WriteBitcodeToFile(*module_, stream,
                               /*ShouldPreserveUseListOrder=*/true);
      AddArtifact(v1::ARTIFACT_KIND_BITCODE, "bc", std::move(bitcode));
    }
  }

  absl::Status EmitCode() {
    constexpr auto kText = llvm::CodeGenFileType::AssemblyFile;
    const bool wants_text = job_.Wants(v1::ARTIFACT_KIND_ASSEMBLY);
    if (!wants_text && !job_.WantsMachineCode()) return absl::OkStatus();

    BeginStage("codegen");
    backend_->PrepareCodegen(*module_);
    const llvm::CodeGenFileType type =
        job_.WantsMachineCode() ? traits().assembler_input : kText;
    // The machine code comes from the original whatever else is asked for.
    const std::unique_ptr<llvm::Module> copy =
        wants_text && type != kText ? llvm::CloneModule(*module_) : nullptr;
    KILN_ASSIGN_OR_RETURN(std::string code, Generate(*module_, type));
    if (wants_text) {
      KILN_ASSIGN_OR_RETURN(std::string text,
                            copy ? Generate(*copy, kText) : code);
      AddArtifact(v1::ARTIFACT_KIND_ASSEMBLY, traits().assembly_extension,
                  std::move(text));
    }
    return job_.WantsMachineCode() ? Assemble(std::move(code))
                                   : absl::OkStatus();
  }

  absl::StatusOr<std::string> Generate(llvm::Module& module,
                                       llvm::CodeGenFileType type) {
    KILN_ASSIGN_OR_RETURN(
        std::string code,
        GenerateCode(module, backend_->machine(), type, diagnostics_));
    if (type == llvm::CodeGenFileType::AssemblyFile)
      backend_->FinishAssembly(code);
    return code;
  }

  absl::Status Assemble(std::string code) {
    BeginStage("assemble");
    KILN_ASSIGN_OR_RETURN(
        std::string binary,
        backend_->Assemble(std::move(code), *module_, kernels_, diagnostics_));
    if (job_.options.relocatable()) {
      AddArtifact(v1::ARTIFACT_KIND_OBJECT, "o", std::move(binary));
    } else {
      AddArtifact(v1::ARTIFACT_KIND_BINARY, traits().binary_extension,
                  std::move(binary));
    }
    const uint32_t limit = job_.options.max_registers();
    for (const v1::Kernel& kernel : kernels_) {
      if (limit == 0 || kernel.registers() <= limit) continue;
      diagnostics_.Warning(
          codes::kRegisterLimit,
          Format("the kernel uses {0} registers: the limit of {1} "
                 "is too low for the target to keep",
                 kernel.registers(), limit),
          {.function = kernel.name()});
    }
    return absl::OkStatus();
  }

  void AddArtifact(v1::ArtifactKind kind, std::string_view extension,
                   std::string data) {
    v1::Artifact& artifact = *result_.add_artifacts();
    artifact.set_kind(kind);
    artifact.set_file_extension(std::string(extension));
    artifact.set_data(std::move(data));
  }

  void BeginStage(std::string_view stage) {
    EndStage();
    stage_ = stage;
    stage_start_ = Clock::now();
    if (observer_) observer_(stage);
  }

  // A stage that runs twice has one timing.
  void EndStage() {
    if (stage_.empty()) return;
    auto& timings = *result_.mutable_timings();
    const auto found =
        std::ranges::find(timings, stage_, &v1::StageTiming::stage);
    v1::StageTiming& timing = found == timings.end() ? *timings.Add() : *found;
    timing.set_stage(std::string(stage_));
    timing.set_wall_microseconds(timing.wall_microseconds() +
                                 (Clock::now() - stage_start_) /
                                     std::chrono::microseconds(1));
    stage_ = {};
  }

  const TargetRegistry& registry_;
  const v1::CompileRequest& request_;
  v1::CompileResult& result_;
  StageObserver observer_;
  Diagnostics diagnostics_;
  std::string_view stage_;
  Clock::time_point stage_start_;

  TargetRegistry::Architecture architecture_;
  Job job_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  std::unique_ptr<Backend> backend_;
  std::vector<v1::Kernel> kernels_;
};

Compilation::Compilation(const TargetRegistry& registry,
                         const v1::CompileRequest& request,
                         v1::CompileResult& result, StageObserver observer)
    : pipeline_(std::make_unique<Pipeline>(registry, request, result,
                                           std::move(observer))) {}

Compilation::~Compilation() = default;

void Compilation::Run(std::string_view architecture) {
  pipeline_->Finish(pipeline_->Run(architecture));
}

void Compilation::Abandon(std::string_view reason, std::string_view function) {
  pipeline_->Abandon(reason, function);
}

}  // namespace kiln
