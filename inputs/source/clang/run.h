#ifndef KILN_INPUTS_SOURCE_CLANG_RUN_H_
#define KILN_INPUTS_SOURCE_CLANG_RUN_H_

#include <string>
#include <vector>

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "inputs/source/clang/files.h"
#include "inputs/source/clang/setup.h"

namespace kiln::source {

// One run of clang, and what it brings to light.
class Run {
 public:
  // `setup` must outlive this. Without the job's file, clang reads only what
  // is included.
  explicit Run(const Setup& setup, bool has_file = true);

  void Define(const std::vector<std::string>& macros);
  void Include(const std::vector<std::string>& headers);
  // Those for which IsLateMacro holds are defined here.
  void IncludeLateMacros();
  // With the user's macros and forced headers, in their order.
  void AddUsersFlags();

  // Reads nothing yet, except a precompiled header.
  bool Begin(clang::FrontendAction& action);
  // Only if that has succeeded. The findings then have an outcome.
  void Finish(clang::FrontendAction& action);

  // Whether a macro has told where its header was included.
  bool sees_includer() const { return sees_includer_; }

  const FrontendJob& job() const { return job_; }
  clang::CompilerInstance& clang() { return clang_; }
  Files& files() { return *files_; }
  Translation& findings() { return findings_; }

 private:
  class Observer;

  const FrontendJob& job_;
  const llvm::IntrusiveRefCntPtr<Files> files_;
  std::string late_macros_ = "#line 1 \"<command line>\"\n";
  Translation findings_;
  bool sees_includer_ = false;
  clang::CompilerInstance clang_;
};

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_RUN_H_
