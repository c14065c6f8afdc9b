#ifndef KILN_SERVICES_CACHE_CACHE_H_
#define KILN_SERVICES_CACHE_CACHE_H_

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "services/cache/flights.h"
#include "services/cache/leases.h"
#include "services/cache/store.h"

namespace kiln {

// Results by key, in tiers, of which each is compiled once. It keeps successes
// only: a crash or a time-out need not happen again, and input that fails is
// about to be edited.
//
// Thread-safe.
class Cache {
 public:
  using Result = Flights::Result;

  // The nearest first, which must not block. With none, the cache is off.
  // `leases` may be null, and
  // is shared with the same processes as the last tier.
  explicit Cache(std::vector<std::unique_ptr<Store>> tiers = {},
                 std::unique_ptr<Leases> leases = nullptr)
      : tiers_(std::move(tiers)), leases_(std::move(leases)) {}

  bool enabled() const { return !tiers_.empty(); }

  // Waits for no compile.
  Task<std::optional<v1::CompileResult>> Find(const KeyList& keys);

  // After a miss: the result of a compile in flight, here or under another
  // process's lease, or else that of `compile`. One that was not compiled for
  // this caller says so in its `cache_outcome`.
  Task<Result> Compile(CacheKey key, const CallContext& context,
                       Flights::Compile compile);

  // The same, for a caller that has nothing to compile, and in this process
  // only.
  Task<std::optional<Result>> Join(const CacheKey& key,
                                   const CallContext& context) {
    return flights_.Join(key, context);
  }

  // Find, and then Compile.
  Task<Result> GetOrCompile(const KeyList& keys, const CallContext& context,
                            Flights::Compile compile);

  // For a success that was not worth a flight. This and the next three may
  // block.
  void Keep(const CacheKey& key, v1::CompileResult& result);

  // As Leases::SetAble.
  void SetAbleToCompile(bool is_able) {
    if (leases_ != nullptr) leases_->SetAble(is_able);
  }

  absl::Status Clear();

  std::vector<v1::CacheTier> Describe(bool count_entries) const;

 private:
  std::optional<v1::CompileResult> FindIn(size_t tier, const CacheKey& key);
  Task<Result> CompileUnderLease(const CacheKey& key,
                                 const CallContext& context,
                                 Flights::Compile compile);
  Task<Result> CompileAndKeep(const CacheKey& key, const CallContext& context,
                              Flights::Compile compile);

  const std::vector<std::unique_ptr<Store>> tiers_;
  const std::unique_ptr<Leases> leases_;
  Flights flights_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_CACHE_H_
