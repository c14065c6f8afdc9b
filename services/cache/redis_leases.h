#ifndef KILN_SERVICES_CACHE_REDIS_LEASES_H_
#define KILN_SERVICES_CACHE_REDIS_LEASES_H_

#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <string>
#include <thread>

#include "services/base/mutex.h"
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

  void SetAble(bool is_able) override;
  Claim TryClaim(const CacheKey& key) override;

 private:
  class Held;

  void KeepRenewing();

  const std::shared_ptr<RedisClient> redis_;
  const std::chrono::milliseconds term_;

  Mutex mutex_;
  std::condition_variable_any stopping_;
  bool is_able_ ABSL_GUARDED_BY(mutex_) = true;
  bool is_stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::map<std::string, std::string> names_by_token_ ABSL_GUARDED_BY(mutex_);

  std::thread renewer_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_REDIS_LEASES_H_
