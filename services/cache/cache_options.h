#ifndef KILN_SERVICES_CACHE_CACHE_OPTIONS_H_
#define KILN_SERVICES_CACHE_CACHE_OPTIONS_H_

#include <cstdint>
#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "services/cache/cache.h"
#include "services/cache/redis_options.h"
#include "services/cache/store.h"

namespace kiln {

struct CacheOptions {
  // DefaultCacheFolder, and $KILN_CACHE_SIZE. INVALID_ARGUMENT if that is no
  // size.
  static absl::StatusOr<CacheOptions> FromEnvironment();

  bool disabled = false;

  // Empty: nothing is kept on disk.
  std::filesystem::path folder;
  uint64_t disk_bytes = uint64_t{5} << 30;

  uint64_t memory_bytes = uint64_t{256} << 20;

  RedisOptions redis;
};

// $KILN_CACHE_DIR, else kiln in $XDG_CACHE_HOME or in $HOME/.cache, else empty.
std::filesystem::path DefaultCacheFolder();

// INVALID_ARGUMENT for bad options. A Redis that does not answer is only a
// warning, on standard error.
absl::StatusOr<std::unique_ptr<Cache>> OpenCache(const CacheOptions& options);

// The disk tier, and a store for what workers and servers have said about their
// toolchains. Both are null without a folder.
std::unique_ptr<Store> MakeResultStore(const CacheOptions& options);

// Of that store.
std::filesystem::path ResultFolder(const CacheOptions& options);
std::unique_ptr<Store> MakeToolchainStore(const CacheOptions& options);

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_CACHE_OPTIONS_H_
