#include "services/cache/cache_options.h"

#include <utility>
#include <vector>

#include "core/status_macros.h"
#include "services/base/environment.h"
#include "services/base/text.h"
#include "services/cache/disk_store.h"
#include "services/cache/memory_store.h"
#include "services/cache/redis_client.h"
#include "services/cache/redis_leases.h"
#include "services/cache/redis_store.h"

namespace kiln {

std::filesystem::path DefaultCacheFolder() {
  if (std::filesystem::path folder = Environment("KILN_CACHE_DIR");
      !folder.empty())
    return folder;
  if (std::filesystem::path folder = Environment("XDG_CACHE_HOME");
      folder.is_absolute())
    return folder / "kiln";
  if (std::filesystem::path folder = Environment("HOME"); folder.is_absolute())
    return folder / ".cache/kiln";
  return {};
}

absl::StatusOr<CacheOptions> CacheOptions::FromEnvironment() {
  constexpr char kSize[] = "KILN_CACHE_SIZE";
  CacheOptions options = {.folder = DefaultCacheFolder()};
  if (const std::string text = Environment(kSize); !text.empty()) {
    KILN_ASSIGN_OR_RETURN(options.disk_bytes, ParseBytes(kSize, text));
  }
  return options;
}

absl::StatusOr<std::unique_ptr<Cache>> OpenCache(const CacheOptions& options) {
  std::vector<std::unique_ptr<Store>> stores;
  if (options.disabled) return std::make_unique<Cache>();
  stores.push_back(std::make_unique<MemoryStore>(options.memory_bytes));
  if (std::unique_ptr<Store> disk = MakeResultStore(options))
    stores.push_back(std::move(disk));
  if (options.redis.url.empty())
    return std::make_unique<Cache>(std::move(stores));
  KILN_ASSIGN_OR_RETURN(const auto redis, RedisClient::Create(options.redis));
  stores.push_back(std::make_unique<RedisStore>(redis, options.redis.ttl));
  return std::make_unique<Cache>(
      std::move(stores),
      std::make_unique<RedisLeases>(redis, options.redis.lease));
}

std::filesystem::path ResultFolder(const CacheOptions& options) {
  return options.folder / "results-v1";
}

std::unique_ptr<Store> MakeResultStore(const CacheOptions& options) {
  if (options.disabled || options.folder.empty()) return nullptr;
  return std::make_unique<DiskStore>(ResultFolder(options), options.disk_bytes);
}

std::unique_ptr<Store> MakeToolchainStore(const CacheOptions& options) {
  constexpr uint64_t kLimitBytes = 256 << 10;
  if (options.disabled || options.folder.empty()) return nullptr;
  return std::make_unique<DiskStore>(options.folder / "toolchains-v1",
                                     kLimitBytes);
}

}  // namespace kiln
