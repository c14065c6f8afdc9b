#include "services/launch/real_compiler.h"

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/base/environment.h"
#include "services/base/text.h"
#include "services/cli/files.h"
#include "services/steps/tool.h"

namespace kiln::launch {
namespace {

// This very file, or a link to another program of Kiln's.
bool IsKiln(const std::string& path) {
  std::error_code ignored;
  return IdentifyInput(path) == IdentifyInput("/proc/self/exe") ||
         std::filesystem::canonical(path, ignored).filename() == "kiln-launch";
}

}  // namespace

std::string FindRealCompiler(const std::string& name) {
  if (absl::StrContains(name, '/') && !IsKiln(name)) return name;
  for (const absl::string_view folder :
       absl::StrSplit(Environment("PATH"), ':')) {
    std::string path =
        FindProgram(std::filesystem::path(name).filename(), folder, nullptr);
    if (!path.empty() && !IsKiln(path)) return path;
  }
  return "";
}

absl::Status Become(const std::string& program, const Words& arguments) {
  std::vector<const char*> words = {program.c_str()};
  for (const std::string& word : arguments) words.push_back(word.c_str());
  words.push_back(nullptr);
  execvp(program.c_str(), const_cast<char* const*>(words.data()));
  return absl::NotFoundError(
      absl::StrCat("cannot run ", program, ": ", ErrnoText(errno)));
}

}  // namespace kiln::launch
