#include "core/driver/load.h"

#include <optional>
#include <utility>

#include "core/kernels.h"
#include "core/llvm_options.h"
#include "core/passes/check/operations.h"
#include "core/passes/errata/common.h"
#include "core/passes/link.h"
#include "core/passes/retarget.h"
#include "core/passes/split/extract.h"
#include "core/passes/verify.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

namespace kiln {
namespace {

using ModulePtr = std::unique_ptr<llvm::Module>;

absl::Status CheckNesting(const RecognizedFile& each, uint32_t limit,
                          Diagnostics& diagnostics) {
  const std::optional<size_t> at = each.input->FindTooDeep(each.file, limit);
  if (!at) return absl::OkStatus();
  const llvm::StringRef before = each.file.data().substr(0, *at);
  const size_t start_of_line = before.rfind('\n') + 1;
  return diagnostics.Error(
      codes::kNestingLimit,
      Format("brackets nest deeper here than the limit of {0} (--max-nesting)",
             limit),
      {each.file.name(), static_cast<uint32_t>(before.count('\n') + 1),
       static_cast<uint32_t>(*at - start_of_line + 1)});
}

class RequestLoader final : public Loader {
 public:
  RequestLoader(const Toolchain& toolchain, JobContext& context, bool is_alone)
      : toolchain_(toolchain), context_(context), is_alone_(is_alone) {}

  absl::StatusOr<Loaded> Load(const RecognizedFile& each) {
    current_ = &each;
    BeginStage("read");
    if (each.input == nullptr)
      return toolchain_.inputs.Refuse(each.file, diagnostics());
    KILN_RETURN_IF_ERROR(
        CheckNesting(each, toolchain_.max_nesting, diagnostics()));
    KILN_ASSIGN_OR_RETURN(Loaded loaded, each.input->Load(each.file, *this));
    if (const auto* module = std::get_if<ModulePtr>(&loaded)) {
      CheckNullComparisons(**module, context_.traits(), diagnostics());
      errata::DropLandingPads(**module);
      errata::KeepUnionsWhole(**module, context_.traits());
    } else if (!is_alone_) {
      return diagnostics().Error(
          codes::kLinkError,
          Format("the module is {0}, and only IR can be linked; compile each "
                 "module to an object (--emit object), and link those",
                 each.input->name()),
          {each.file.name()});
    }
    return loaded;
  }

  const Job& job() const override { return context_.job; }
  const Target& target() const override { return *context_.target; }
  LoadedTargets targets() const override {
    return toolchain_.targets.targets();
  }
  llvm::LLVMContext& context() const override { return context_.llvm_context; }
  Diagnostics& diagnostics() const override { return context_.diagnostics; }
  llvm::DataLayout default_layout() const override {
    return layout_
               ? *layout_
               : llvm::DataLayout(context_.traits().triple.computeDataLayout());
  }

  void BeginStage(std::string_view name) override {
    context_.stages.Begin(name);
  }

  absl::Status Admit(llvm::Module& module, const Reread& reread) override {
    BeginStage("verify");
    const auto& [file, input] = *current_;
    KILN_RETURN_IF_ERROR(CheckTarget(module, file.name(), job(), target(),
                                     targets(), diagnostics()));
    AdoptTriple(module, context_.traits());
    const auto reread_alike = [&](llvm::AsmParserContext& positions) {
      ModulePtr copy = reread ? reread(positions) : nullptr;
      if (copy) AdoptTriple(*copy, context_.traits());
      return copy;
    };
    KILN_RETURN_IF_ERROR(
        Verify(module, *input, file, reread_alike, diagnostics()));
    if (!layout_) layout_ = target().ChooseLayout(module.getDataLayout());
    KILN_RETURN_IF_ERROR(
        AdoptLayout(module, file.name(), *layout_, diagnostics()));
    KeepKernels(module, context_.traits());
    return absl::OkStatus();
  }

  absl::Status Link(llvm::Module& module, ModulePtr other,
                    const std::string& name) override {
    BeginStage("link");
    return LinkModule(module, std::move(other), name, diagnostics());
  }

  void NameSymbol(const std::string& expression,
                  const std::string& symbol) override {
    (*context_.result.mutable_mangled_names())[expression] = ToUtf8(symbol);
  }

 private:
  const Toolchain& toolchain_;
  JobContext& context_;
  const bool is_alone_;
  const RecognizedFile* current_ = nullptr;
  std::optional<llvm::DataLayout> layout_;
};

}  // namespace

absl::StatusOr<Loaded> Load(const RecognizedFiles& files,
                            const Toolchain& toolchain, JobContext& context) {
  RequestLoader loader(toolchain, context, files.size() == 1);
  KILN_ASSIGN_OR_RETURN(Loaded first, loader.Load(files.front()));
  if (std::holds_alternative<Assembly>(first)) return first;
  llvm::Module& module = *std::get<ModulePtr>(first);
  for (const RecognizedFile& each : llvm::drop_begin(files)) {
    KILN_ASSIGN_OR_RETURN(Loaded other, loader.Load(each));
    KILN_RETURN_IF_ERROR(loader.Link(
        module, std::get<ModulePtr>(std::move(other)), each.file.name()));
  }
  // A compiler signs its module, whose source may well have had only host code.
  if (module.global_values().empty() && module.getModuleInlineAsm().empty() &&
      module.getNamedMetadata("llvm.ident") == nullptr) {
    return context.diagnostics.Error(
        codes::kEmptyModule,
        "the module is empty: it has no function or variable, or none that is "
        "a kernel or exported",
        {files.front().file.name()});
  }
  return first;
}

absl::StatusOr<ModulePtr> LoadPart(const std::string& text,
                                   JobContext& context) {
  // That upgrade runs the verifier.
  ScopedLlvmOptions options;
  options.Set("disable-auto-upgrade-debug-info", "true");
  llvm::SMDiagnostic error;
  ModulePtr part =
      llvm::parseAssembly({text, "module"}, error, context.llvm_context);
  if (part == nullptr)
    return absl::InternalError(Format("a part: {0}", error.getMessage()));
  split::NameAnonymousSymbols(*part);
  return part;
}

}  // namespace kiln
