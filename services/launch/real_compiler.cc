#include "services/launch/real_compiler.h"

#include <unistd.h>

#include <cerrno>
#include <vector>

#include "absl/strings/str_cat.h"
#include "services/base/environment.h"
#include "services/base/text.h"
#include "services/steps/tool.h"

namespace kiln::launch {

std::string FindRealCompiler(const std::string& name) {
  return FindProgram(name, Environment("PATH"), nullptr);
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
