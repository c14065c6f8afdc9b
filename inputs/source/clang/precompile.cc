#include "inputs/source/clang/precompile.h"

#include <algorithm>
#include <utility>

#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"
#include "inputs/source/clang/arguments.h"
#include "inputs/source/clang/pragmas.h"
#include "inputs/source/clang/unsaved.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

namespace kiln::source {
namespace {

uint32_t HashOf(llvm::StringRef identifier) {
  return static_cast<uint32_t>(llvm::xxh3_64bits(identifier));
}

class PragmaWatch final : public clang::PPCallbacks {
 public:
  PragmaWatch(Run& run, bool& is_fit)
      : job_(run.job()),
        preprocessor_(run.clang().getPreprocessor()),
        is_fit_(is_fit) {}

  // For _Pragma too, the current lexer has the text.
  void PragmaDirective(clang::SourceLocation,
                       clang::PragmaIntroducerKind) override {
    const auto* lexer =
        static_cast<clang::Lexer*>(preprocessor_.getCurrentLexer());
    is_fit_ &= lexer != nullptr &&
               SurvivesPrecompiling(lexer->getBuffer().substr(
                   lexer->getBufferLocation() - lexer->getBuffer().data()));
  }

  void PragmaDiagnosticPush(clang::SourceLocation place,
                            llvm::StringRef) override {
    pushes_.push_back(place);
  }
  void PragmaDiagnosticPop(clang::SourceLocation, llvm::StringRef) override {
    pushes_.pop_back();
  }

  // NVIDIA's headers leave one open, which nobody pops.
  void EndOfMainFile() override {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    for (const clang::SourceLocation place : pushes_) {
      is_fit_ &= IsInstalled(
          job_, sources.getFilename(sources.getExpansionLoc(place)));
    }
  }

 private:
  const FrontendJob& job_;
  clang::Preprocessor& preprocessor_;
  bool& is_fit_;
  std::vector<clang::SourceLocation> pushes_;
};

class PrecompileAction final : public clang::ASTFrontendAction {
 public:
  PrecompileAction(const Prefix& prefix, Run& run, Progress& progress)
      : prefix_(prefix), run_(run), progress_(progress) {}

  const clang::PCHBuffer& output() const { return *output_; }

 private:
  clang::TranslationUnitKind getTranslationUnitKind() override {
    return clang::TU_Prefix;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(
      clang::CompilerInstance& clang, llvm::StringRef) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(FollowMarks(prefix_, run_, progress_));
    consumers.push_back(std::make_unique<clang::PCHGenerator>(
        clang.getPreprocessor(), clang.getModuleCache(), /*OutputFile=*/"",
        /*isysroot=*/"", output_, clang.getCodeGenOpts(),
        llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  const Prefix& prefix_;
  Run& run_;
  Progress& progress_;
  const std::shared_ptr<clang::PCHBuffer> output_ =
      std::make_shared<clang::PCHBuffer>();
};

// The header comes first, so that it is aligned. Each further piece is followed
// by its size.
Site::Value Join(std::string header, llvm::ArrayRef<std::string> pieces) {
  for (const std::string& piece : pieces) {
    char size[sizeof(uint32_t)];
    llvm::support::endian::write32le(size, piece.size());
    header.append(piece).append(size, sizeof size);
  }
  return std::make_shared<const std::string>(std::move(header));
}

llvm::StringRef TakeLastPiece(llvm::StringRef& joined) {
  const llvm::StringRef rest = joined.drop_back(sizeof(uint32_t));
  const uint32_t size = llvm::support::endian::read32le(rest.end());
  joined = rest.drop_back(size);
  return rest.take_back(size);
}

}  // namespace

Precompiled Precompiled::Make(const Setup& setup, const Prefix& prefix,
                              int layers,
                              const std::vector<std::string>& macros) {
  Run run(setup, /*has_file=*/false);
  run.Define(macros);
  prefix.AddTo(run, layers);
  Facts facts;
  bool is_fit = true;
  size_t pushed_macros = 0;
  Progress progress = {.layers = layers};
  progress.on_mark = [&] {
    clang::Sema& sema = run.clang().getSema();
    // clang's own headers leave some, which nobody pops.
    if (progress.passed == 0) pushed_macros = CountPushedMacros(sema);
    if (progress.passed + 1 < layers) return;
    is_fit &=
        CountPushedMacros(sema) == pushed_macros && !HasUnsavedState(sema);
    MarkDeferredDiagnostics(sema);
    facts.set_counter(sema.PP.getCounterValue());
    for (const auto& each : sema.PP.getIdentifierTable())
      facts.add_identifiers(HashOf(each.getKey()));
  };
  PrecompileAction action(prefix, run, progress);
  if (!run.Begin(action)) return With(Facts::STATE_UNFIT);
  run.clang().getPreprocessor().addPPCallbacks(
      std::make_unique<PragmaWatch>(run, is_fit));
  // Those are about the flags, and each run has them.
  run.findings().mutable_result()->clear_diagnostics();
  run.Finish(action);

  const auto& header = action.output().Data;
  if (!is_fit || !progress.is_past() || progress.was_too_early ||
      !action.output().IsComplete ||
      run.findings().result().outcome() != v1::OUTCOME_SUCCEEDED ||
      run.findings().tells_time() || header.size() > setup.site.most_bytes())
    return With(Facts::STATE_UNFIT);
  facts.set_state(Facts::STATE_PRECOMPILED);
  llvm::sort(*facts.mutable_identifiers());
  *facts.mutable_findings() = std::move(run.findings());
  facts.mutable_findings()->mutable_result()->clear_outcome();
  return {std::string(header.begin(), header.end()), progress.assumptions,
          facts};
}

Precompiled Precompiled::With(Facts::State state) {
  Facts facts;
  facts.set_state(state);
  return {"", {}, facts};
}

Precompiled::Precompiled(std::string header, const Assumptions& assumptions,
                         const Facts& facts)
    : Precompiled(Join(std::move(header),
                       {assumptions.Save(), facts.SerializeAsString()})) {}

Precompiled::Precompiled(Site::Value value) : value_(std::move(value)) {
  llvm::StringRef rest = *value_;
  const llvm::StringRef facts = TakeLastPiece(rest);
  facts_.ParseFromArray(facts.data(), static_cast<int>(facts.size()));
  assumptions_ = TakeLastPiece(rest);
  header_ = rest;
}

bool Precompiled::Mentions(llvm::StringRef identifier) const {
  return std::ranges::binary_search(facts_.identifiers(), HashOf(identifier));
}

}  // namespace kiln::source
