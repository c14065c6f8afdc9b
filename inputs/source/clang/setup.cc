#include "inputs/source/clang/setup.h"

#include <algorithm>

#include "clang/Basic/Version.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Job.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "inputs/source/clang/arguments.h"
#include "inputs/source/clang/files.h"
#include "inputs/source/clang/reporter.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/TargetParser/Host.h"

namespace kiln::source {
namespace {

// Windows PowerShell redirects output as UTF-16.
std::string Decode(const std::string& text) {
  const llvm::ArrayRef<char> bytes(text.data(), text.size());
  std::string decoded;
  return llvm::hasUTF16ByteOrderMark(bytes) &&
                 llvm::convertUTF16ToUTF8String(bytes, decoded)
             ? decoded
             : text;
}

}  // namespace

std::optional<Setup> Setup::Make(const FrontendJob& job, Site& site,
                                 v1::CompileResult& result) {
  clang::DiagnosticOptions options;
  Reporter reporter(options, result);
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), options,
                                       &reporter, /*ShouldOwnClient=*/false);
  const auto files = llvm::makeIntrusiveRefCnt<Files>(job, site);
  files->ForbidReading();
  const std::string program = std::string(kBuiltIn) + "/bin/clang";
  clang::driver::Driver driver(program, llvm::sys::getDefaultTargetTriple(),
                               diagnostics, "clang", files);
  driver.setCheckInputsExist(false);
  driver.setProbePrecompiled(false);
  const std::vector<std::string> words = DriverArguments(job);
  std::vector<const char*> arguments = {program.c_str()};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  arguments.push_back("source");
  const std::unique_ptr<clang::driver::Compilation> compilation(
      driver.BuildCompilation(arguments));
  if (diagnostics.hasErrorOccurred()) return std::nullopt;

  auto flags = compilation->getJobs().begin()->getArguments();
  // Debian's driver looks on the real disk for clang's headers, and then names
  // the place of its own package.
  const std::string headers = std::string(kBuiltIn) + "/clang/include";
  std::ranges::replace(
      flags,
      llvm::StringRef("/usr/include/clang/" CLANG_VERSION_STRING "/include/"),
      headers.c_str(), [](const char* flag) { return llvm::StringRef(flag); });
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, flags,
                                                 diagnostics))
    return std::nullopt;
  invocation->getCodeGenOpts().ClearASTBeforeBackend = false;
  invocation->getFrontendOpts().DisableFree = !job.is_served();
  invocation->getCodeGenOpts().DisableFree = !job.is_served();
  invocation->getPreprocessorOpts().DisablePragmaDebugCrash = job.is_served();
  if (job.is_served()) invocation->getPreprocessorOpts().SourceDateEpoch = 0;
  return Setup{
      .job = job,
      .site = site,
      .invocation = std::move(invocation),
      .flags = {flags.begin(), flags.end()},
      .name = CleanName(job.file()),
      .text = Decode(job.text()),
      .modified = site.Look(job.file()).value_or(Site::Entry()).modified};
}

}  // namespace kiln::source
