#include "services/steps/scratch.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/base/environment.h"
#include "services/base/io.h"
#include "services/base/text.h"
#include "services/base/unique_fd.h"

namespace kiln::launch {

bool IsPlainPath(absl::string_view path) {
  return absl::StartsWith(path, "/") && std::ranges::all_of(path, [](char c) {
           return absl::ascii_isalnum(c) || absl::StrContains("/_.+-@", c);
         });
}

absl::StatusOr<Scratch> Scratch::Create() {
  std::error_code ignored;
  // Tools print the folder without its links.
  std::string path = std::filesystem::canonical(Environment("TMPDIR"), ignored);
  if (!IsPlainPath(path)) path = std::filesystem::canonical("/tmp", ignored);
  path += "/kiln-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) {
    return absl::UnavailableError(
        absl::StrCat("cannot make ", path, ": ", ErrnoText(errno)));
  }
  return Scratch(path);
}

Scratch::~Scratch() {
  std::error_code ignored;
  if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
}

absl::Status Scratch::Write(const std::string& name,
                            absl::string_view content) const {
  const std::string path = absl::StrCat(path_, "/", name);
  const UniqueFd file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  const absl::Status status = file.valid()
                                  ? WriteAll(file.get(), content)
                                  : absl::UnknownError(ErrnoText(errno));
  return status.ok() ? status
                     : absl::UnavailableError(absl::StrCat(
                           "cannot write ", path, ": ", status.message()));
}

std::optional<std::string> Scratch::Read(const std::string& name,
                                         size_t most_bytes) const {
  const UniqueFd file(open(absl::StrCat(path_, "/", name).c_str(),
                           O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status = {};
  if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
      std::cmp_greater(status.st_size, most_bytes))
    return std::nullopt;
  std::string content(status.st_size, '\0');
  if (read(file.get(), content.data(), content.size()) != status.st_size)
    return std::nullopt;
  return content;
}

}  // namespace kiln::launch
