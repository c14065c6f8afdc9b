#include "inputs/source/clang/preprocess.h"

#include "clang/Frontend/FrontendActions.h"
#include "inputs/source/clang/arguments.h"
#include "inputs/source/clang/run.h"
#include "llvm/ADT/StringSet.h"

namespace kiln::source {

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

Translation Preprocess(const Setup& setup,
                       const std::vector<std::string>& last_headers) {
  Run run(setup);
  run.AddUsersFlags();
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

std::vector<std::pair<std::string, std::string>> UsersFiles(
    const Setup& setup, const Translation& translation) {
  std::vector<std::pair<std::string, std::string>> files = {
      {setup.name, setup.text}};
  for (const std::string& name :
       llvm::drop_begin(translation.prerequisites())) {
    if (!IsInstalled(setup.job, name))
      files.emplace_back(name, setup.site.Read(name).value_or(""));
  }
  return files;
}

}  // namespace kiln::source
