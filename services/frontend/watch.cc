#include "services/frontend/watch.h"

#include <sys/stat.h>

#include <algorithm>

namespace kiln {
namespace {

// What programs ask about themselves and their means, and not about their job.
constexpr const char* kOfNoConsequence[] = {
    "/dev/null",      "/dev/tty",          "/dev/urandom",
    "/etc/localtime", "/proc/meminfo",     "/proc/self",
    "/proc/sys/",     "/proc/filesystems", "/sys/devices/system/",
    "/sys/fs/cgroup", "/sys/kernel/mm/"};

// Such as which GPUs there are, or a pipe, which can be read only once.
bool IsNoPlainFile(const std::string& path) {
  struct stat file = {};
  return path.starts_with("/proc/") || path.starts_with("/sys/") ||
         path.starts_with("/dev/fd/") || path == "/dev/stdin" ||
         (stat(path.c_str(), &file) == 0 && !S_ISREG(file.st_mode) &&
          !S_ISDIR(file.st_mode));
}

}  // namespace

void Watch::Note(const std::string& path, Lookup kind) {
  if ((!scratch_.empty() && path.starts_with(scratch_)) || path == "/proc" ||
      std::ranges::any_of(kOfNoConsequence, [&](const char* start) {
        return path.starts_with(start);
      }))
    return;
  MutexLock lock(mutex_);
  if (is_lost_ || !seen_.emplace(path, kind).second) return;
  if (kind == Lookup::kWrite || IsNoPlainFile(path)) {
    is_lost_ = true;
  } else if (kind == Lookup::kRead) {
    files_.Hash(path);
  } else if (files_.Look(path) && kind == Lookup::kList) {
    files_.List(path);
  }
}

void Watch::LoseTrack() {
  MutexLock lock(mutex_);
  is_lost_ = true;
}

std::string Watch::Hash(const std::string& path) {
  MutexLock lock(mutex_);
  return files_.Hash(path);
}

std::optional<std::string> Watch::Read(const std::string& path) {
  MutexLock lock(mutex_);
  return files_.Read(path);
}

bool Watch::Adopt(const Sightings& sightings) {
  MutexLock lock(mutex_);
  return files_.Adopt(sightings);
}

void Watch::Forget(const std::string& path) {
  MutexLock lock(mutex_);
  files_.Forget(path);
}

std::optional<Sightings> Watch::Export() const {
  MutexLock lock(mutex_);
  if (is_lost_) return std::nullopt;
  std::optional<Sightings> sightings = files_.Export(/*only_part=*/false);
  // A program has read each file only after it was hashed.
  if (sightings && !FileList(hashes_).Adopt(*sightings)) return std::nullopt;
  return sightings;
}

}  // namespace kiln
