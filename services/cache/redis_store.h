#ifndef KILN_SERVICES_CACHE_REDIS_STORE_H_
#define KILN_SERVICES_CACHE_REDIS_STORE_H_

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "services/cache/redis_client.h"
#include "services/cache/store.h"

namespace kiln {

// The tier that a farm's replicas share. "kiln:v1:result:KEY", with the key in
// hexadecimal, holds an entry (entry.h) until `ttl` after its last use. Redis's
// own maxmemory is the bound.
class RedisStore final : public Store {
 public:
  RedisStore(std::shared_ptr<RedisClient> redis, std::chrono::milliseconds ttl);

  Value Get(const CacheKey& key) override;
  void Put(const CacheKey& key, Value value) override;

  // Does nothing: the entries are not one replica's to remove.
  absl::Status Clear() override { return absl::OkStatus(); }

  // Does not ask Redis, so it is quick when Redis is not.
  v1::CacheTier Describe(bool count_entries) const override;

 private:
  const std::shared_ptr<RedisClient> redis_;
  const std::string ttl_milliseconds_;
  std::atomic<uint64_t> hits_ = 0;
  std::atomic<uint64_t> damaged_ = 0;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_REDIS_STORE_H_
