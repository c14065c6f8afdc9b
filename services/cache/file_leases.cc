#include "services/cache/file_leases.h"

#include <fcntl.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"

namespace kiln {
namespace {

struct flock ByteAt(off_t place, short type) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = place, .l_len = 1};
}

bool IsSuspended(pid_t process) {
  std::string status;
  std::getline(std::ifstream(absl::StrCat("/proc/", process, "/stat")), status);
  // As in "12 (name) T 11".
  const size_t end = status.rfind(')');
  return end != std::string::npos && status.substr(end).starts_with(") T");
}

// Not 0, also for a process that cannot be seen from here.
uint64_t RivalOf(pid_t process) {
  return uint64_t{1} << 32 | static_cast<uint32_t>(process);
}

}  // namespace

class FileLeases::Held final : public Lease {
 public:
  Held(FileLeases& leases, off_t place) : leases_(leases), place_(place) {}

  ~Held() override {
    MutexLock lock(leases_.mutex_);
    struct flock byte = ByteAt(place_, F_UNLCK);
    fcntl(leases_.file_.get(), F_SETLK, &byte);
    leases_.held_.erase(place_);
  }

 private:
  FileLeases& leases_;
  const off_t place_;
};

FileLeases::FileLeases(const std::filesystem::path& file) {
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  file_ = UniqueFd(open(file.c_str(),
                        O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                        0666));
}

Leases::Claim FileLeases::TryClaim(const CacheKey& key) {
  uint64_t bits = 0;
  std::memcpy(&bits, key.data(), sizeof bits);
  const auto place = static_cast<off_t>(bits >> 2);
  MutexLock lock(mutex_);
  if (held_.contains(place)) return {.rival = RivalOf(getpid())};
  while (true) {
    struct flock byte = ByteAt(place, F_WRLCK);
    if (fcntl(file_.get(), F_SETLK, &byte) == 0) {
      held_.insert(place);
      return {.lease = std::make_unique<Held>(*this, place)};
    }
    if ((errno != EAGAIN && errno != EACCES) ||
        fcntl(file_.get(), F_GETLK, &byte) != 0)
      return {};
    if (byte.l_type != F_UNLCK)
      return {.rival = IsSuspended(byte.l_pid) ? 0 : RivalOf(byte.l_pid)};
  }
}

}  // namespace kiln
