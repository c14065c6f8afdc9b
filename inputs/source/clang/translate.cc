// The library's entry point.

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "clang/Frontend/FrontendActions.h"
#include "core/diagnostics.h"
#include "inputs/source/clang/arguments.h"
#include "inputs/source/clang/cuda_arch.h"
#include "inputs/source/clang/generate.h"
#include "inputs/source/clang/names.h"
#include "inputs/source/clang/reporter.h"
#include "inputs/source/clang/run.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SHA256.h"

namespace kiln::source {
namespace {

namespace fs = std::filesystem;

// The file first, and each header once.
void TidyPrerequisites(const Setup& setup, Translation& translation) {
  auto met = std::move(*translation.mutable_prerequisites());
  translation.clear_prerequisites();
  translation.add_prerequisites(setup.name);
  llvm::StringSet<> seen = {setup.name};
  for (std::string& name : met) {
    if (!name.starts_with(kBuiltIn) && seen.insert(name).second)
      translation.add_prerequisites(std::move(name));
  }
}

// By their names, in clang's order. Those of an SDK and of the system are not
// the user's.
std::vector<std::pair<std::string, std::string>> UsersFiles(
    const Setup& setup, const Translation& translation) {
  const auto lies_in = [](const fs::path& file, const fs::path& folder) {
    return !folder.empty() && file.lexically_normal().string().starts_with(
                                  (folder / "").lexically_normal().string());
  };
  std::vector<std::pair<std::string, std::string>> files = {
      {setup.name, setup.text}};
  for (const std::string& name :
       llvm::drop_begin(translation.prerequisites())) {
    if (!lies_in(name, setup.job.sdk()) && !lies_in(name, "/usr/include") &&
        !lies_in(name, "/usr/local/include"))
      files.emplace_back(name, setup.site.Read(name).value_or(""));
  }
  return files;
}

// With no warnings, with each error, and with places that #line has not moved.
Translation Preprocess(const Setup& setup,
                       const std::vector<std::string>& last_headers) {
  const FrontendJob& job = setup.job;
  Run run(setup);
  run.Define(MacrosOf(job));
  run.Include({job.forced_headers().begin(), job.forced_headers().end()});
  run.Include(last_headers);
  clang::DiagnosticOptions& options = run.clang().getDiagnosticOpts();
  options.IgnoreWarnings = true;
  options.ErrorLimit = 0;
  options.ShowPresumedLoc = false;
  clang::PreprocessOnlyAction action;
  if (run.Begin(action)) run.Finish(action);
  TidyPrerequisites(setup, run.findings());
  return std::move(run.findings());
}

// Objects tell their static names apart by an id, which clang would take from
// the file's real path. Preprocessed text would give each architecture its own.
std::string UnitId(const Setup& setup) {
  const FrontendJob& job = setup.job;
  std::vector<std::string> parts(job.macros().begin(), job.macros().end());
  for (const std::string& name : job.undefined_macros())
    parts.push_back("-U" + name);
  parts.push_back(setup.name);
  for (auto& [name, content] : UsersFiles(setup, Preprocess(setup, {})))
    parts.push_back(std::move(content));
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(
                         llvm::join(parts, {"\0", 1}))),
                     /*LowerCase=*/true);
}

// Adds an error for the first use of __CUDA_ARCH__ in each file that knows no
// other vendor. Only clang can tell which uses are read at all.
void CheckCudaArch(const Setup& setup, Translation& translation) {
  const FrontendJob& job = setup.job;
  if (IsOpenCl(job) || ReadsAsCuda(job) ||
      std::ranges::any_of(job.macros(), IsCudaArch))
    return;
  std::map<std::string, std::string> contents;
  llvm::StringSet<> suspects;
  for (auto& [name, content] : UsersFiles(setup, translation)) {
    if (KnowsOnlyCudaArch(content, job.language()))
      suspects.insert(ToUtf8(name));
    contents[ToUtf8(name)] = std::move(content);
  }
  if (suspects.empty()) return;
  Translation search = Preprocess(
      setup, {std::string(kBuiltIn) + "/include/kiln_no_cuda_arch.h"});
  v1::CompileResult errors;
  for (v1::Diagnostic& use : *search.mutable_result()->mutable_diagnostics()) {
    const auto file = contents.find(use.position().file());
    if (file == contents.end() ||
        !llvm::StringRef(use.message()).contains("poisoned"))
      continue;
    if (DefinesCudaArch(file->second, use.position().line())) return;
    if (!suspects.erase(file->first)) continue;
    use.set_message(
        "__CUDA_ARCH__ is not defined for AMD, so the code that it chooses "
        "would be left out: "
        "test __HIP_DEVICE_COMPILE__ too in this file, or choose a value with "
        "-D__CUDA_ARCH__=N");
    *errors.add_diagnostics() = std::move(use);
    errors.set_outcome(v1::OUTCOME_INVALID_INPUT);
  }
  translation.mutable_result()->MergeFrom(errors);
}

bool MayLackSdk(const v1::Diagnostic& diagnostic) {
  const auto contains = [&](const char* part) {
    return llvm::StringRef(diagnostic.message()).contains(part);
  };
  return diagnostic.severity() == v1::SEVERITY_ERROR &&
         std::ranges::any_of(
             std::array{"file not found", "undeclared identifier",
                        "unknown type name"},
             contains) &&
         std::ranges::any_of(
             std::array{"'__", "'cu", "'hip", "'roc", "'half", "'tex", "'mma",
                        "'atomic", "'cooperative_groups", "'thrust"},
             contains);
}

void NoteMissingSdk(const FrontendJob& job, v1::CompileResult& result) {
  if (IsOpenCl(job) || !job.sdk().empty() ||
      std::ranges::none_of(result.diagnostics(), MayLackSdk))
    return;
  std::string text =
      "no SDK is in use, and Kiln's own header has only the usual names: name "
      "one with ";
  if (job.is_served()) text += "kilnd ";
  text += ReadsAsCuda(job) ? "--cuda-path" : "--rocm-path";
  if (!ReadsAsCuda(job) && job.language() != v1::LANGUAGE_HIP)
    text += job.is_served() ? ", and send HIP" : ", and name the file .hip";
  AddDiagnostic(v1::SEVERITY_NOTE, text, result);
}

void Translate(const FrontendJob& job, Site& site, Translation& translation) {
  site.BeginStage("clang");
  std::optional<Setup> setup =
      Setup::Make(job, site, *translation.mutable_result());
  if (!setup) return;
  setup->text += UsesOfNames(job);
  if (job.options().relocatable() && !IsOpenCl(job))
    setup->invocation->getLangOpts().CUID = UnitId(*setup);
  translation.MergeFrom(Generate(*setup));
  translation.set_file(ToUtf8(setup->name));
  TidyPrerequisites(*setup, translation);
  if (translation.result().outcome() == v1::OUTCOME_SUCCEEDED) {
    CheckCudaArch(*setup, translation);
  } else {
    NoteMissingSdk(job, *translation.mutable_result());
  }
}

}  // namespace

extern "C" EntryPoint KilnTranslate;

void KilnTranslate(const FrontendJob& job, Site& site,
                   Translation& translation) {
  Translate(job, site, translation);
}

}  // namespace kiln::source
