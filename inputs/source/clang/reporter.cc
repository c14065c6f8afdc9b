#include "inputs/source/clang/reporter.h"

#include <string>

#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/DiagnosticRenderer.h"
#include "core/diagnostics.h"
#include "llvm/ADT/SmallString.h"

namespace kiln::source {
namespace {

using Level = clang::DiagnosticsEngine::Level;
using clang::FullSourceLoc;
using clang::PresumedLoc;

v1::Severity SeverityOf(Level level) {
  if (level >= Level::Error) return v1::SEVERITY_ERROR;
  return level == Level::Warning ? v1::SEVERITY_WARNING : v1::SEVERITY_NOTE;
}

// It adds a note for each macro that the place lies in.
class Renderer final : public clang::DiagnosticRenderer {
 public:
  Renderer(const clang::LangOptions& language,
           clang::DiagnosticOptions& options, v1::CompileResult& result)
      : DiagnosticRenderer(language, options), result_(result) {}

 private:
  void emitDiagnosticMessage(FullSourceLoc, PresumedLoc place, Level level,
                             llvm::StringRef message,
                             llvm::ArrayRef<clang::CharSourceRange>,
                             clang::DiagOrStoredDiag) override {
    AddDiagnostic(SeverityOf(level), message, result_);
    if (place.isInvalid()) return;
    v1::SourcePosition& position =
        *result_.mutable_diagnostics()->rbegin()->mutable_position();
    position.set_file(ToUtf8(place.getFilename()));
    // Their lines depend on what is precompiled, and nobody can see them.
    if (llvm::is_contained({"<built-in>", "<command line>", "<scratch space>"},
                           position.file()))
      return;
    position.set_line(place.getLine());
    position.set_column(place.getColumn());
  }

  void emitDiagnosticLoc(FullSourceLoc, PresumedLoc, Level,
                         llvm::ArrayRef<clang::CharSourceRange>) override {}
  void emitCodeContext(FullSourceLoc, Level,
                       llvm::SmallVectorImpl<clang::CharSourceRange>&,
                       llvm::ArrayRef<clang::FixItHint>) override {}
  void emitIncludeLocation(FullSourceLoc, PresumedLoc) override {}
  void emitImportLocation(FullSourceLoc, PresumedLoc,
                          llvm::StringRef) override {}
  void emitBuildingModuleLocation(FullSourceLoc, PresumedLoc,
                                  llvm::StringRef) override {}

  v1::CompileResult& result_;
};

// With the flag that controls it, as clang prints that.
std::string MessageOf(Level level, const clang::Diagnostic& diagnostic) {
  llvm::SmallString<256> text;
  diagnostic.FormatDiagnostic(text);
  clang::DiagnosticIDs& ids = *diagnostic.getDiags()->getDiagnosticIDs();
  const llvm::StringRef flag = ids.getWarningOptionForDiag(diagnostic.getID());
  if (flag.empty()) return std::string(text);
  const bool is_raised =
      level == Level::Error && !ids.isDefaultMappingAsError(diagnostic.getID());
  return (text + (is_raised ? " [-Werror,-W" : " [-W") + flag + "]").str();
}

}  // namespace

void AddDiagnostic(v1::Severity severity, std::string_view message,
                   v1::CompileResult& result) {
  v1::Diagnostic& diagnostic = *result.add_diagnostics();
  diagnostic.set_severity(severity);
  const DiagnosticCode code =
      severity == v1::SEVERITY_ERROR     ? codes::kSourceError
      : severity == v1::SEVERITY_WARNING ? codes::kSourceWarning
                                         : codes::kSourceNote;
  diagnostic.set_code(std::string(code.name));
  diagnostic.set_message(ToUtf8(message));
}

void Reporter::HandleDiagnostic(Level level,
                                const clang::Diagnostic& diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  const int index = result_.diagnostics_size();
  const std::string message = MessageOf(level, diagnostic);
  if (language_ == nullptr || diagnostic.getLocation().isInvalid()) {
    AddDiagnostic(SeverityOf(level), message, result_);
  } else {
    Renderer(*language_, options_, result_)
        .emitDiagnostic(FullSourceLoc(diagnostic.getLocation(),
                                      diagnostic.getSourceManager()),
                        level, message, diagnostic.getRanges(), {});
  }
  if (level < Level::Error || getNumErrors() > 1) return;
  const bool blames_flags =
      language_ == nullptr ||
      result_.diagnostics(index).position().file() == "<command line>";
  result_.set_outcome(blames_flags ? v1::OUTCOME_INVALID_OPTIONS
                                   : v1::OUTCOME_INVALID_INPUT);
}

}  // namespace kiln::source
