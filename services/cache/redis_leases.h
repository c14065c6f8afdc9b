#ifndef KILN_SERVICES_CACHE_REDIS_LEASES_H_
#define KILN_SERVICES_CACHE_REDIS_LEASES_H_

#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "services/cache/leases.h"
#include "services/cache/redis_client.h"

namespace kiln {

// "kiln:v1:lease:KEY" holds its holder's random token, and expires after
// `term`. One thread renews all of this process's leases, so the term can be
// far shorter than a compile.
class RedisLeases final : public Leases {
 public:
  RedisLeases(std::shared_ptr<RedisClient> redis,
              std::chrono::milliseconds term);
  ~RedisLeases() override;

  Claim TryClaim(const CacheKey& key) override;

 private:
  class Held;

  void KeepRenewing();

  const std::shared_ptr<RedisClient> redis_;
  const std::chrono::milliseconds term_;

  std::mutex mutex_;  // Guards the next three.
  std::condition_variable stopping_;
  bool is_stopping_ = false;
  std::map<std::string, std::string> names_by_token_;

  std::thread renewer_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_REDIS_LEASES_H_
