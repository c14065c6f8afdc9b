#ifndef KILN_SERVICES_CACHE_DISK_STORE_H_
#define KILN_SERVICES_CACHE_DISK_STORE_H_

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <utility>

#include "services/cache/store.h"

namespace kiln {

// A folder that any number of processes may share. None of them ever waits for
// another.
//
// FOLDER/AB/ABCD... is an entry (entry.h), named by its key in hexadecimal. It
// is written beside that name, and renamed. Its time of modification is that of
// its last use.
//
// FOLDER/usage has as many bytes as the entries have blocks of 4 KiB. Writers
// append to it, which needs no lock.
//
// A writer that finds the usage over the limit removes the oldest entries down
// to 80% of it and corrects the count, so a scan costs each write a constant.
class DiskStore final : public Store {
 public:
  // The folder is made at the first write.
  DiskStore(std::filesystem::path folder, uint64_t limit_bytes)
      : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

  Value Get(const CacheKey& key) override;
  void Put(const CacheKey& key, Value value) override;

  // Removes no file that it has not written.
  absl::Status Clear() override;

  v1::CacheTier Describe(bool count_entries) const override;

 private:
  std::filesystem::path PathOf(const CacheKey& key) const;
  bool Write(const std::filesystem::path& path, absl::string_view entry);

  const std::filesystem::path folder_;
  const uint64_t limit_bytes_;
  std::atomic<uint64_t> hits_ = 0;
  std::atomic<uint64_t> errors_ = 0;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_DISK_STORE_H_
