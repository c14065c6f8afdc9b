#include "inputs/source/clang/generate.h"

#include <optional>
#include <utility>

#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "inputs/source/clang/arguments.h"
#include "inputs/source/clang/finish.h"
#include "inputs/source/clang/gate.h"
#include "inputs/source/clang/header_cache.h"
#include "inputs/source/clang/meetings.h"
#include "inputs/source/clang/names.h"
#include "inputs/source/clang/unsaved.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"

namespace kiln::source {
namespace {

using Consumers = std::vector<std::unique_ptr<clang::ASTConsumer>>;

class GenerateAction final : public clang::EmitLLVMOnlyAction {
 public:
  // Without `progress`, the file is read plainly.
  GenerateAction(const FrontendJob& job, Run& run, const Progress* progress,
                 Consumers more)
      : job_(job), run_(run), progress_(progress), more_(std::move(more)) {}

  // After Run::Begin.
  Translation Finish() {
    run_.Finish(*this);
    Translation& translation = run_.findings();
    if (const std::unique_ptr<llvm::Module> module = takeModule()) {
      FinishModule(*module);
      if (job_.language() == v1::LANGUAGE_CUDA && !ReadsAsCuda(job_))
        TrapAtMissedMeetings(*module);
      llvm::raw_string_ostream stream(*translation.mutable_bitcode());
      llvm::WriteBitcodeToFile(*module, stream,
                               /*ShouldPreserveUseListOrder=*/true);
    }
    return std::move(translation);
  }

 private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(
      clang::CompilerInstance& clang, llvm::StringRef file) override {
    auto generator = EmitLLVMOnlyAction::CreateASTConsumer(clang, file);
    if (generator == nullptr) return nullptr;
    Consumers consumers;
    consumers.push_back(CollectNames(job_, *getCodeGenerator(),
                                     *run_.findings().mutable_result()));
    consumers.push_back(
        progress_ == nullptr
            ? std::move(generator)
            : HoldBackHeaders(std::move(generator), *progress_));
    for (auto& each : more_) consumers.push_back(std::move(each));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  const FrontendJob& job_;
  Run& run_;
  const Progress* const progress_;
  Consumers more_;
};

bool Succeeded(const Translation& translation) {
  return translation.result().outcome() == v1::OUTCOME_SUCCEEDED;
}

// As the clang command would.
Translation GeneratePlainly(const Setup& setup) {
  const FrontendJob& job = setup.job;
  Run run(setup);
  run.AddUsersFlags();
  GenerateAction action(job, run, nullptr, {});
  return run.Begin(action) ? action.Finish() : run.findings();
}

void Use(const HeadStart& start, Run& run) {
  clang::PreprocessorOptions& options = run.clang().getPreprocessorOpts();
  options.ImplicitPCHInclude = std::string(kBuiltIn) + "/precompiled";
  run.files().Add(options.ImplicitPCHInclude, start.headers.header());
  // The site has made sure of more than clang would.
  options.DisablePCHOrModuleValidation =
      clang::DisableValidationForModuleKind::All;
  // clang reads the text of the late ones again.
  run.Define(start.macros);
  options.Macros.clear();
  for (const std::string& macro : start.later_macros)
    options.addMacroDef(macro);
}

struct Attempt {
  // Nothing in the case of any error, which may be due to the marks.
  std::optional<Translation> translation;
  // It would fail also with nothing precompiled.
  bool is_hopeless = false;
};

// `cache` may be null.
Attempt GenerateInLayers(const Setup& setup, const Prefix& prefix,
                         const std::optional<HeadStart>& start,
                         HeaderCache* cache) {
  Run run(setup);
  prefix.AddTo(run, prefix.layers());
  Progress progress = {prefix.layers(), start ? start->layers : 0};
  progress.on_mark = [&] {
    if (cache != nullptr)
      cache->NoteLayer(progress.passed + 1, run.clang().getPreprocessor());
  };
  Consumers more;
  more.push_back(FollowMarks(prefix, run, progress));
  if (start) {
    setup.site.BeginStage("headers");
    Use(*start, run);
    progress.assumptions = start->headers.assumptions();
    more.push_back(RestoreDeferredDiagnostics());
  } else {
    run.Define(MacrosOf(setup.job));
  }
  GenerateAction action(setup.job, run, &progress, std::move(more));
  const bool has_begun = run.Begin(action);
  setup.site.BeginStage("clang");
  if (!has_begun) return {.is_hopeless = !start};
  if (start) {
    const Precompiled::Facts& facts = start->headers.facts();
    run.findings().MergeFrom(facts.findings());
    run.clang().getPreprocessor().setCounterValue(facts.counter());
  }
  prefix.SkipInFile(run);
  Translation translation = action.Finish();
  if (start && setup.site.HasChanged()) return {};
  if (!Succeeded(translation) || !progress.is_past() || progress.was_too_early)
    return {.is_hopeless = !start || progress.was_too_early};
  auto& files = *translation.mutable_prerequisites();
  files.erase(
      llvm::remove_if(
          files, [&](const std::string& name) { return prefix.IsOwn(name); }),
      files.end());
  return {std::move(translation)};
}

}  // namespace

Translation Generate(const Setup& setup) {
  // Full debug information tells of all that the parser has met.
  if (IsOpenCl(setup.job) ||
      setup.job.options().debug_info() == v1::DEBUG_INFO_FULL)
    return GeneratePlainly(setup);
  const Prefix prefix(setup);
  HeaderCache cache(setup, prefix);
  const std::optional<HeadStart> start = cache.Find();
  Attempt quick = GenerateInLayers(setup, prefix, start, &cache);
  cache.Finish();
  if (quick.translation) return *std::move(quick.translation);
  // The result is that of the layers if they have no error, and else the plain
  // one, whatever was precompiled.
  setup.site.BeginStage("again");
  Translation plain = GeneratePlainly(setup);
  if (quick.is_hopeless || !Succeeded(plain)) return plain;
  return GenerateInLayers(setup, prefix, std::nullopt, nullptr)
      .translation.value_or(std::move(plain));
}

}  // namespace kiln::source
