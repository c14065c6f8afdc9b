#ifndef KILN_SERVICES_BASE_UNIQUE_FD_H_
#define KILN_SERVICES_BASE_UNIQUE_FD_H_

#include <unistd.h>

#include <utility>

namespace kiln {

// Owns a file descriptor, or none if it is given a negative number.
class UniqueFd {
 public:
  UniqueFd() = default;
  explicit UniqueFd(int fd) : fd_(fd) {}
  UniqueFd(UniqueFd&& other) noexcept : fd_(other.Release()) {}
  UniqueFd& operator=(UniqueFd other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~UniqueFd() {
    if (valid()) close(fd_);
  }

  bool valid() const { return fd_ >= 0; }
  int get() const { return fd_; }

  // Leaves closing the descriptor to the caller.
  int Release() { return std::exchange(fd_, -1); }

 private:
  int fd_ = -1;
};

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_UNIQUE_FD_H_
