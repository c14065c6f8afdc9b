#include "services/cli/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "services/base/constants.h"
#include "services/base/io.h"
#include "services/base/text.h"
#include "services/base/unique_fd.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

absl::Status LastError() { return absl::UnknownError(ErrnoText(errno)); }

absl::StatusOr<std::string> ReadAll(int fd) {
  constexpr size_t kLimit = kMaxRequestBytes;
  struct stat file;
  if (fstat(fd, &file) != 0) return LastError();
  // A byte more than the file's size, so that finding its end needs no growth.
  std::string data(std::clamp<size_t>(file.st_size, 4096, kLimit) + 1, '\0');
  size_t size = 0;
  while (size <= kLimit) {
    if (size == data.size()) data.resize(std::min(2 * size, kLimit + 1));
    const ssize_t got =
        TEMP_FAILURE_RETRY(read(fd, &data[size], data.size() - size));
    if (got < 0) return LastError();
    if (got == 0) {
      data.resize(size);
      return data;
    }
    size += got;
  }
  return absl::ResourceExhaustedError(
      absl::StrCat("it is larger than the limit of ", kLimit >> 20, " MiB"));
}

// Unlike fs::canonical, this also follows a link to a file that is not there
// yet.
fs::path FollowLinks(fs::path path) {
  constexpr int kMaxLinks = 40;
  for (int i = 0; i < kMaxLinks; ++i) {
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

absl::Status Replace(const fs::path& path, absl::string_view data) {
  // Not mkstemp, whose file would not get the permissions that the umask
  // allows.
  static std::atomic<int> serial = 0;
  fs::path temporary;
  UniqueFd file;
  do {
    temporary =
        path.parent_path() / absl::StrCat(".kiln-", getpid(), "-", serial++);
    file = UniqueFd(
        open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  } while (!file.valid() && errno == EEXIST);
  if (!file.valid()) return LastError();

  absl::Status status = WriteAll(file.get(), data);
  if (status.ok() && (close(file.Release()) != 0 ||
                      std::rename(temporary.c_str(), path.c_str()) != 0)) {
    status = LastError();
  }
  if (!status.ok()) unlink(temporary.c_str());
  return status;
}

bool IsStandardOutput(const struct stat& file) {
  struct stat out;
  return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file.st_dev &&
         out.st_ino == file.st_ino;
}

}  // namespace

std::optional<FileId> IdentifyInput(const std::string& path) {
  struct stat file;
  const int failed =
      path == "-" ? fstat(STDIN_FILENO, &file) : stat(path.c_str(), &file);
  if (failed != 0 || !S_ISREG(file.st_mode)) return std::nullopt;
  return FileId{file.st_dev, file.st_ino};
}

absl::StatusOr<std::string> ReadInput(const std::string& path) {
  if (path == "-") return ReadAll(STDIN_FILENO);
  const UniqueFd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) return LastError();
  return ReadAll(file.get());
}

absl::Status WriteOutput(const std::string& path, absl::string_view data) {
  if (path == "-") return WriteAll(STDOUT_FILENO, data);
  struct stat existing;
  if (stat(path.c_str(), &existing) != 0) {
    return errno == ENOENT ? Replace(FollowLinks(path), data) : LastError();
  }
  // /dev/stdout can lead to a regular file that the shell holds open.
  if (IsStandardOutput(existing)) return WriteAll(STDOUT_FILENO, data);
  if (S_ISREG(existing.st_mode)) return Replace(FollowLinks(path), data);
  const UniqueFd file(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  if (!file.valid()) return LastError();
  return WriteAll(file.get(), data);
}

}  // namespace kiln
