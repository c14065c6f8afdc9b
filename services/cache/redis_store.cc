#include "services/cache/redis_store.h"

#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "services/cache/entry.h"

namespace kiln {
namespace {

std::string NameOf(const CacheKey& key) {
  return "kiln:v1:result:" + absl::BytesToHexString(BytesOf(key));
}

}  // namespace

RedisStore::RedisStore(std::shared_ptr<RedisClient> redis,
                       std::chrono::milliseconds ttl)
    : redis_(std::move(redis)), ttl_milliseconds_(absl::StrCat(ttl.count())) {}

Store::Value RedisStore::Get(const CacheKey& key) {
  const std::optional<std::string> entry =
      redis_->Run({"GETEX", NameOf(key), "PX", ttl_milliseconds_})
          .value_or(std::nullopt);
  if (!entry) return nullptr;
  const std::optional<absl::string_view> value = DecodeEntry(key, *entry);
  ++(value ? hits_ : damaged_);
  return value ? std::make_shared<const std::string>(*value) : nullptr;
}

void RedisStore::Put(const CacheKey& key, Value value) {
  const std::string entry = EncodeEntry(key, *value);
  constexpr size_t kMostBytes = 64 << 20;
  if (entry.size() > kMostBytes) return;
  redis_->Run({"SET", NameOf(key), entry, "PX", ttl_milliseconds_})
      .IgnoreError();
}

v1::CacheTier RedisStore::Describe(bool /*count_entries*/) const {
  v1::CacheTier tier;
  tier.set_name("redis");
  tier.set_location(redis_->location());
  tier.set_hits(hits_);
  tier.set_errors(damaged_ + redis_->errors());
  return tier;
}

}  // namespace kiln
