#include "inputs/source/clang/run.h"

#include "clang/Basic/Stack.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "core/text.h"
#include "inputs/source/clang/arguments.h"
#include "inputs/source/clang/reporter.h"
#include "llvm/Support/Path.h"

namespace kiln::source {

using clang::OptionalFileEntryRef;
using clang::SourceLocation;
using clang::SrcMgr::CharacteristicKind;
using llvm::StringRef;

constexpr char kLateMacros[] = "/<kiln>/macros";

class Run::Observer final : public clang::PPCallbacks {
 public:
  explicit Observer(Run& run) : run_(run) {}

  void InclusionDirective(SourceLocation place, const clang::Token&,
                          StringRef name, bool, clang::CharSourceRange,
                          OptionalFileEntryRef file, StringRef, StringRef,
                          const clang::Module*, bool,
                          CharacteristicKind) override {
    Note(place, name, file);
  }
  void HasInclude(SourceLocation place, StringRef name, bool,
                  OptionalFileEntryRef file, CharacteristicKind) override {
    Note(place, name, file);
  }
  void EmbedDirective(SourceLocation place, StringRef name, bool,
                      OptionalFileEntryRef file,
                      const clang::LexEmbedParametersResult&) override {
    Note(place, name, file);
  }
  void HasEmbed(SourceLocation place, StringRef name, bool,
                OptionalFileEntryRef file) override {
    Note(place, name, file);
  }

  void MacroExpands(const clang::Token& token,
                    const clang::MacroDefinition& macro, clang::SourceRange,
                    const clang::MacroArgs*) override {
    if (!macro.getMacroInfo()->isBuiltinMacro()) return;
    const StringRef name = token.getIdentifierInfo()->getName();
    if (name == "__DATE__" || name == "__TIME__" || name == "__TIMESTAMP__")
      run_.findings_.set_tells_time(true);
    if (name == "__BASE_FILE__" || name == "__INCLUDE_LEVEL__")
      run_.sees_includer_ = true;
  }

 private:
  void Note(SourceLocation place, StringRef name, OptionalFileEntryRef file) {
    if (file) run_.findings_.add_prerequisites(file->getName().str());
    // The command line's own names are known to the caller.
    const clang::SourceManager& sources = run_.clang_.getSourceManager();
    if (name.starts_with('/') &&
        sources.getFileID(place) !=
            run_.clang_.getPreprocessor().getPredefinesFileID())
      run_.findings_.set_has_absolute_include(true);
  }

  Run& run_;
};

Run::Run(const Setup& setup, bool has_file)
    : job_(setup.job),
      files_(llvm::makeIntrusiveRefCnt<Files>(setup.job, setup.site)),
      clang_(std::make_shared<clang::CompilerInvocation>(*setup.invocation)) {
  clang_.setVirtualFileSystem(files_);
  const std::string name =
      has_file ? setup.name : std::string(kBuiltIn) + "/empty";
  has_file ? files_->Add(name, setup.text, setup.modified)
           : files_->Add(name, "");
  clang::FrontendInputFile& input = clang_.getFrontendOpts().Inputs.front();
  input = {name, input.getKind()};
  clang_.getCodeGenOpts().MainFileName = llvm::sys::path::filename(name);
}

void Run::Define(const std::vector<std::string>& macros) {
  for (const std::string& macro : macros) {
    if (!IsLateMacro(macro)) {
      clang_.getPreprocessorOpts().addMacroDef(macro);
      continue;
    }
    const auto [head, body] = StringRef(macro).split('=');
    late_macros_ += Format("#undef {0}\n#define {1} {2}\n", NameOfMacro(macro),
                           head, head == macro ? "1" : body);
  }
}

void Run::IncludeLateMacros() { Include({kLateMacros}); }

void Run::AddUsersFlags() {
  Define(MacrosOf(job_));
  IncludeLateMacros();
  Include({job_.forced_headers().begin(), job_.forced_headers().end()});
}

void Run::Include(const std::vector<std::string>& headers) {
  llvm::append_range(clang_.getPreprocessorOpts().Includes, headers);
}

bool Run::Begin(clang::FrontendAction& action) {
  clang::noteBottomOfStack();
  files_->Add(kLateMacros, late_macros_);
  clang_.createDiagnostics(
      new Reporter(clang_.getDiagnosticOpts(), *findings_.mutable_result()));
  if (!clang_.createTarget() ||
      !action.BeginSourceFile(clang_, clang_.getFrontendOpts().Inputs.front()))
    return false;
  clang_.getPreprocessor().addPPCallbacks(std::make_unique<Observer>(*this));
  return true;
}

void Run::Finish(clang::FrontendAction& action) {
  llvm::consumeError(action.Execute());
  action.EndSourceFile();
  if (!clang_.getDiagnostics().hasErrorOccurred())
    findings_.mutable_result()->set_outcome(v1::OUTCOME_SUCCEEDED);
}

}  // namespace kiln::source
