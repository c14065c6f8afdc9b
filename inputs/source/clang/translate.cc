// The library's entry point.

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "clang/Frontend/CompilerInvocation.h"
#include "core/diagnostics.h"
#include "inputs/source/clang/arguments.h"
#include "inputs/source/clang/cuda_arch_check.h"
#include "inputs/source/clang/generate.h"
#include "inputs/source/clang/names.h"
#include "inputs/source/clang/preprocess.h"
#include "inputs/source/clang/reporter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

namespace kiln::source {
namespace {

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

void NoteMissingLibraries(const FrontendJob& job, v1::CompileResult& result) {
  if (!job.is_served() || job.system_headers() || IsOpenCl(job) ||
      std::ranges::none_of(
          result.diagnostics(), [](const v1::Diagnostic& each) {
            return llvm::StringRef(each.message()).contains("file not found");
          }))
    return;
  AddDiagnostic(
      v1::SEVERITY_NOTE,
      "the server reads the headers that are sent, and those of C and "
      "C++ only if it offers an SDK",
      result);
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
    NoteMissingLibraries(job, *translation.mutable_result());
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
