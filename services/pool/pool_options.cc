#include "services/pool/pool_options.h"

#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/status_macros.h"

namespace kiln {
namespace {

constexpr char kBuiltIn[] = "built-in";

absl::StatusOr<std::string> InstalledWorker() {
  std::error_code error;
  const std::filesystem::path self =
      std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) {
    return absl::UnavailableError(absl::StrCat(
        "cannot find kiln-worker: /proc/self/exe: ", error.message()));
  }
  return (self.parent_path().parent_path() / "lib/kiln/kiln-worker").string();
}

// dlopen and exec would search for a name with no slash.
std::string AsPath(const std::string& name) {
  return absl::StrContains(name, '/') ? name : absl::StrCat("./", name);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> WorkerCommand(
    const PoolOptions& options) {
  std::string program = options.worker_path;
  if (program.empty()) {
    KILN_ASSIGN_OR_RETURN(program, InstalledWorker());
  }

  if (options.job_memory_bytes == 0) {
    return absl::InvalidArgumentError("--job-memory must be more than 0");
  }
  std::vector<std::string> command = {
      std::move(program),
      absl::StrCat("--job-memory=", options.job_memory_bytes),
      absl::StrCat("--max-nesting=", options.max_nesting)};
  for (const std::string& plugin : options.plugins) {
    command.push_back(absl::StrCat("--plugin=", AsPath(plugin)));
  }
  if (!options.cuda_headers.empty())
    command.push_back("--cuda-headers=" + options.cuda_headers);
  if (!options.rocm_headers.empty())
    command.push_back("--rocm-headers=" + options.rocm_headers);
  std::set<std::string> names;
  for (const std::string& assembler : options.assemblers) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(assembler, absl::MaxSplits('=', 1));
    const auto& [name, path] = parts;
    if (name.empty() || path.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("--ptxas takes NAME=PATH, not '", assembler, "'"));
    }
    if (name == kBuiltIn) {
      return absl::InvalidArgumentError(absl::StrCat(
          "--ptxas cannot give the name '", name, "', which is Kiln's own"));
    }
    if (!names.insert(name).second) {
      return absl::InvalidArgumentError(
          absl::StrCat("--ptxas gives the name '", name, "' twice"));
    }
    command.push_back(absl::StrCat("--assembler=", name, "=", AsPath(path)));
  }
  if (const std::string& name = options.default_assembler;
      !name.empty() && name != kBuiltIn) {
    if (!names.contains(name)) {
      return absl::InvalidArgumentError(
          absl::StrCat("--default-assembler is '", name,
                       "', but no --ptxas NAME=PATH gives that name"));
    }
    command.push_back(absl::StrCat("--default-assembler=", name));
  }
  return command;
}

}  // namespace kiln
