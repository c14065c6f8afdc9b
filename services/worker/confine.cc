// kiln-confine: runs a program with nothing in reach but the current folder.
//
//   kiln-confine BYTES SECONDS [HELPER]... -- PROGRAM [ARGUMENT]...
//
// The limits are for each process. The program may run the helpers.

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <span>
#include <string>

#include "absl/strings/numbers.h"
#include "core/status_macros.h"
#include "services/worker/sandbox.h"

namespace kiln {
namespace {

void Lower(int resource, uint64_t value) {
  rlimit limit = {};
  getrlimit(resource, &limit);
  limit.rlim_max = limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

absl::Status Run(std::span<char*> words) {
  const auto dashes = std::ranges::find(words, absl::string_view("--"));
  uint64_t bytes = 0, seconds = 0;
  if (dashes - words.begin() < 2 || words.end() - dashes < 2 ||
      !absl::SimpleAtoi(words[0], &bytes) ||
      !absl::SimpleAtoi(words[1], &seconds))
    return absl::InvalidArgumentError("this program is only for kilnd");
  char** const command = &dashes[1];
  Allowance allowance = {.programs = {words.begin() + 2, dashes},
                         .own_folder = "."};
  allowance.programs.emplace_back(command[0]);
  Lower(RLIMIT_CORE, 0);
  Lower(RLIMIT_DATA, bytes);
  // Its messages go to a file in memory.
  Lower(RLIMIT_FSIZE, std::min(bytes, uint64_t{1} << 30));
  // For a helper that outlives a killed server.
  Lower(RLIMIT_CPU, seconds);
  closefrom(STDERR_FILENO + 1);
  KILN_RETURN_IF_ERROR(EnterSandbox(allowance).status());
  execv(command[0], command);
  return absl::ErrnoToStatus(errno, command[0]);
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  const std::string cause(
      kiln::Run(std::span(argv, argc).subspan(1)).message());
  std::fprintf(stderr, "kiln-confine: %s\n", cause.c_str());
  return 127;
}
