#ifndef KILN_INPUTS_SOURCE_CLANG_REPORTER_H_
#define KILN_INPUTS_SOURCE_CLANG_REPORTER_H_

#include <string_view>

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln::source {

void AddDiagnostic(v1::Severity severity, std::string_view message,
                   v1::CompileResult& result);

// Puts clang's diagnostics into a result. The first error sets its outcome.
class Reporter final : public clang::DiagnosticConsumer {
 public:
  // Both must outlive this.
  Reporter(clang::DiagnosticOptions& options, v1::CompileResult& result)
      : options_(options), result_(result) {}

  void BeginSourceFile(const clang::LangOptions& language,
                       const clang::Preprocessor*) override {
    language_ = &language;
  }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override;

 private:
  clang::DiagnosticOptions& options_;
  v1::CompileResult& result_;
  const clang::LangOptions* language_ = nullptr;
};

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_REPORTER_H_
