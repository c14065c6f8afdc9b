#include "core/memory_file.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace kiln {

absl::StatusOr<MemoryFile> MemoryFile::Create(std::string_view content) {
  MemoryFile file(memfd_create("kiln", 0));
  if (file.fd_ < 0) return absl::ErrnoToStatus(errno, "memfd_create");
  while (!content.empty()) {
    const ssize_t size = write(file.fd_, content.data(), content.size());
    if (size < 0) return absl::ErrnoToStatus(errno, "writing a memory file");
    content.remove_prefix(size);
  }
  return file;
}

MemoryFile::~MemoryFile() {
  if (fd_ >= 0) close(fd_);
}

std::string MemoryFile::path() const {
  return "/proc/self/fd/" + std::to_string(fd_);
}

absl::StatusOr<std::string> MemoryFile::Read() const {
  struct stat status = {};
  if (fstat(fd_, &status) != 0) return absl::ErrnoToStatus(errno, "fstat");
  std::string content(status.st_size, '\0');
  for (off_t done = 0; done < status.st_size;) {
    const ssize_t size =
        pread(fd_, &content[done], status.st_size - done, done);
    if (size <= 0) return absl::InternalError("cannot read a memory file");
    done += size;
  }
  return content;
}

}  // namespace kiln
