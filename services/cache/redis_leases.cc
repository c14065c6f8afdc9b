#include "services/cache/redis_leases.h"

#include <random>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace kiln {
namespace {

// Returns the holder's token, so it gives the same answer if it arrives twice.
constexpr char kClaim[] =
    "redis.call('SET', KEYS[1], ARGV[1], 'NX', 'PX', ARGV[2]) "
    "return redis.call('GET', KEYS[1])";

// A lease that has run out may be another's by now, so these two compare first.
constexpr char kRenew[] =
    "for i, name in ipairs(KEYS) do "
    "if redis.call('GET', name) == ARGV[i] then "
    "redis.call('PEXPIRE', name, ARGV[#ARGV]) end end";
constexpr char kRelease[] =
    "if redis.call('GET', KEYS[1]) == ARGV[1] then "
    "redis.call('DEL', KEYS[1]) end";

std::string NewToken() {
  std::random_device device;
  return absl::StrCat(
      std::uniform_int_distribution<uint64_t>(1, UINT64_MAX)(device));
}

}  // namespace

class RedisLeases::Held final : public Lease {
 public:
  Held(RedisLeases& owner, std::string name, std::string token)
      : owner_(owner), name_(std::move(name)), token_(std::move(token)) {
    MutexLock lock(owner_.mutex_);
    // Otherwise it is left to run out.
    if (owner_.is_able_) owner_.names_by_token_[token_] = name_;
  }

  ~Held() override {
    owner_.redis_->Run({"EVAL", kRelease, "1", name_, token_}).IgnoreError();
    MutexLock lock(owner_.mutex_);
    owner_.names_by_token_.erase(token_);
  }

 private:
  RedisLeases& owner_;
  const std::string name_;
  const std::string token_;
};

RedisLeases::RedisLeases(std::shared_ptr<RedisClient> redis,
                         std::chrono::milliseconds term)
    : redis_(std::move(redis)),
      term_(term),
      renewer_([this] { KeepRenewing(); }) {}

RedisLeases::~RedisLeases() {
  {
    MutexLock lock(mutex_);
    is_stopping_ = true;
  }
  stopping_.notify_one();
  renewer_.join();
}

void RedisLeases::SetAble(bool is_able) {
  MutexLock lock(mutex_);
  is_able_ = is_able;
  if (is_able) return;
  const auto held = std::exchange(names_by_token_, {});
  lock.Unlock();
  for (const auto& [token, name] : held)
    redis_->Run({"EVAL", kRelease, "1", name, token}).IgnoreError();
}

Leases::Claim RedisLeases::TryClaim(const CacheKey& key) {
  if (MutexLock lock(mutex_); !is_able_) return {};
  const std::string name =
      "kiln:v1:lease:" + absl::BytesToHexString(BytesOf(key));
  const std::string token = NewToken();
  const std::optional<std::string> holder =
      redis_
          ->Run({"EVAL", kClaim, "1", name, token, absl::StrCat(term_.count())})
          .value_or(std::nullopt);
  if (holder == token)
    return {.lease = std::make_unique<Held>(*this, name, token)};
  uint64_t rival = 0;
  if (!holder || !absl::SimpleAtoi(*holder, &rival)) return {};
  return {.rival = rival};
}

void RedisLeases::KeepRenewing() {
  const std::string term = absl::StrCat(term_.count());
  MutexLock lock(mutex_);
  const auto is_stopping = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return is_stopping_;
  };
  while (!stopping_.wait_for(mutex_, term_ / 4, is_stopping)) {
    if (names_by_token_.empty()) continue;
    const auto held = names_by_token_;
    lock.Unlock();
    const std::string count = absl::StrCat(held.size());
    std::vector<absl::string_view> command = {"EVAL", kRenew, count};
    for (const auto& [token, name] : held) command.emplace_back(name);
    for (const auto& [token, name] : held) command.emplace_back(token);
    command.emplace_back(term);
    redis_->Run(command).IgnoreError();
    lock.Lock();
  }
}

}  // namespace kiln
