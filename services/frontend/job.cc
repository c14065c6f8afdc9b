#include "services/frontend/job.h"

#include <filesystem>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "services/base/environment.h"
#include "services/frontend/installed.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;
using worker::v1::FrontendJob;

// The name of `folder` that is the same wherever the checkout lies: relative,
// unless it shares only the root with the current folder.
fs::path Portable(const fs::path& folder) {
  if (!folder.is_absolute()) return folder;
  std::error_code ignored;
  const fs::path here = fs::current_path(ignored).relative_path();
  const fs::path there = fs::canonical(folder, ignored).relative_path();
  if (here.empty() || there.empty() || *here.begin() != *there.begin())
    return folder;
  return there.lexically_relative(here);
}

void Rename(FrontendJob& job, const fs::path& folder) {
  const fs::path name = Portable(folder);
  if (name == folder || absl::StrContains(folder.string(), "=")) return;
  worker::v1::RenamedFolder& renamed = *job.add_renamed_folders();
  renamed.set_folder(folder / "");
  renamed.set_name(name / "");
}

// Keeps the checkout's place out of the IR, which is the cache's key.
void HidePlaces(FrontendJob& job) {
  job.set_current_folder(".");
  Rename(job, job.sdk());
  for (const std::string& folder : job.include_folders()) Rename(job, folder);
  for (const std::string& folder : job.system_folders()) Rename(job, folder);
  for (const fs::path header : job.forced_headers())
    Rename(job, header.parent_path());
  // No flag of clang's changes the file's own name.
  const fs::path file = job.file();
  const fs::path folder = Portable(file.parent_path());
  job.set_file(folder == "." ? file.filename() : folder / file.filename());
}

// The shell's name for it, if that is right.
fs::path CurrentFolder() {
  std::error_code ignored;
  const fs::path shells = Environment("PWD");
  return shells.is_absolute() && fs::equivalent(shells, ".", ignored)
             ? shells
             : fs::current_path(ignored);
}

void AddFlags(const FrontendOptions& frontend, FrontendJob& job) {
  const auto copy = [](const std::vector<std::string>& from, auto* to) {
    to->Assign(from.begin(), from.end());
  };
  copy(frontend.include_folders, job.mutable_include_folders());
  copy(frontend.system_folders, job.mutable_system_folders());
  copy(frontend.forced_headers, job.mutable_forced_headers());
  copy(frontend.undefined_macros, job.mutable_undefined_macros());
  copy(frontend.macros, job.mutable_macros());
  copy(frontend.warnings, job.mutable_warnings());
  job.set_no_warnings(frontend.no_warnings);
  job.set_approximate_functions(frontend.approximates_functions);
  job.set_standard(frontend.standard);
  job.set_host_triple(frontend.host_triple);
  job.set_system_headers(UsesSystemHeaders(frontend));
}

}  // namespace

absl::StatusOr<FrontendJob> MakeFrontendJob(const std::string& path,
                                            Language language, const Chip& chip,
                                            const v1::CompileOptions& options,
                                            const FrontendOptions& frontend) {
  const v1::SourceDialect dialect = chip.target.source_dialect();
  if (dialect == v1::SOURCE_DIALECT_UNSPECIFIED) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the target '", chip.target.name(), "' takes no source code",
        chip.target.triple().empty() ? " from this kiln: upgrade the server"
                                     : ""));
  }
  KILN_ASSIGN_OR_RETURN(
      const fs::path sdk,
      FindSdkHeaders(language, dialect == v1::SOURCE_DIALECT_CUDA, frontend));
  FrontendJob job;
  job.set_language(language);
  job.set_file(path);
  job.set_architecture(chip.name);
  job.set_triple(chip.target.triple());
  job.set_dialect(dialect);
  if (!chip.architecture.wave_sizes().empty())
    job.set_default_wave_size(chip.architecture.wave_sizes(0));
  *job.mutable_options() = options;
  std::error_code ignored;
  job.set_sdk(fs::equivalent(sdk, "/usr/include", ignored) ? "/usr/include"
                                                           : sdk.string());
  AddFlags(frontend, job);
  if (options.debug_info() <= v1::DEBUG_INFO_NONE) {
    HidePlaces(job);
  } else {
    job.set_current_folder(CurrentFolder());
  }
  return job;
}

}  // namespace kiln
