#ifndef KILN_SERVICES_CACHE_FILE_LEASES_H_
#define KILN_SERVICES_CACHE_FILE_LEASES_H_

#include <filesystem>
#include <set>

#include "services/base/mutex.h"
#include "services/base/unique_fd.h"
#include "services/cache/leases.h"

namespace kiln {

// Leases for the processes that share a folder. Each is the lock on one byte of
// an empty file, so the kernel ends it with its holder. A holder that has been
// suspended is no rival. A process has at most one of these for each file.
class FileLeases final : public Leases {
 public:
  // If the file cannot be made or locked, no claim has a rival.
  explicit FileLeases(const std::filesystem::path& file);

  Claim TryClaim(const CacheKey& key) override;

 private:
  class Held;

  UniqueFd file_;
  Mutex mutex_;
  // The kernel would grant these to this process again.
  std::set<off_t> held_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_FILE_LEASES_H_
