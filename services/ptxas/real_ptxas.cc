#include "services/ptxas/real_ptxas.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/base/environment.h"
#include "services/base/text.h"
#include "services/cli/files.h"

namespace kiln::ptxas {
namespace {

// Set for the program that takes over. If that is a script that runs Kiln, or
// another copy of Kiln, this ends the loop.
constexpr char kHandedOver[] = "KILN_PTXAS_HANDED_OVER";

std::string FindOnPath() {
  const std::optional<FileId> self = IdentifyInput("/proc/self/exe");
  for (const absl::string_view folder :
       absl::StrSplit(Environment("PATH"), ':', absl::SkipEmpty())) {
    std::string path = absl::StrCat(folder, "/ptxas");
    const std::optional<FileId> id = IdentifyInput(path);
    if (id && id != self && access(path.c_str(), X_OK) == 0) return path;
  }
  return "";
}

}  // namespace

absl::Status RunRealPtxas(std::span<const std::string> arguments) {
  std::string path = Environment("KILN_REAL_PTXAS");
  if (path.empty()) path = FindOnPath();
  if (path.empty() || !Environment(kHandedOver).empty()) {
    return absl::NotFoundError(
        "there is no real ptxas to pass it to: put one on the PATH, or set "
        "KILN_REAL_PTXAS");
  }
  std::vector<const char*> words = {path.c_str()};
  for (const std::string& word : arguments) words.push_back(word.c_str());
  words.push_back(nullptr);
  setenv(kHandedOver, "1", /*replace=*/1);
  execv(path.c_str(), const_cast<char* const*>(words.data()));
  return absl::NotFoundError(
      absl::StrCat("cannot run ", path, ": ", ErrnoText(errno)));
}

}  // namespace kiln::ptxas
