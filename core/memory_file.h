#ifndef KILN_CORE_MEMORY_FILE_H_
#define KILN_CORE_MEMORY_FILE_H_

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"

namespace kiln {

// A file that exists only in memory, for tools that insist on a path.
class MemoryFile {
 public:
  static absl::StatusOr<MemoryFile> Create(std::string_view content = {});

  MemoryFile(MemoryFile&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  ~MemoryFile();

  int fd() const { return fd_; }

  // Valid in this process and in its children.
  std::string path() const;

  absl::StatusOr<std::string> Read() const;

 private:
  explicit MemoryFile(int fd) : fd_(fd) {}

  int fd_;
};

}  // namespace kiln

#endif  // KILN_CORE_MEMORY_FILE_H_
