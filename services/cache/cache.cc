#include "services/cache/cache.h"

#include <algorithm>
#include <chrono>

#include "services/async/threads.h"

namespace kiln {

Task<Cache::Result> Cache::GetOrCompile(const KeyList& keys,
                                        const CallContext& context,
                                        Flights::Compile compile) {
  if (auto found = co_await Find(keys)) co_return *std::move(found);
  co_return co_await Compile(keys.front(), context, compile);
}

Task<Cache::Result> Cache::Compile(CacheKey key, const CallContext& context,
                                   Flights::Compile compile) {
  if (!enabled()) co_return co_await compile(context);
  co_return co_await flights_.Run(
      key, context, [&](const CallContext& shared) -> Task<Result> {
        // A flight may have landed since the miss.
        if (auto found = FindIn(0, key)) co_return *std::move(found);
        co_await ReadyToBlock();
        if (leases_ == nullptr)
          co_return co_await CompileAndKeep(key, shared, compile);
        co_return co_await CompileUnderLease(key, shared, compile);
      });
}

Task<Cache::Result> Cache::CompileUnderLease(const CacheKey& key,
                                             const CallContext& context,
                                             Flights::Compile compile) {
  // A holder that fails leaves no result. Without this limit, every replica
  // would wait its turn to fail on the same module.
  constexpr int kMostRivals = 2;
  constexpr std::chrono::milliseconds kShortestNap(2), kLongestNap(200);
  const auto start = CallContext::Clock::now();
  uint64_t rival = 0;
  int rivals = 0;
  while (true) {
    const Leases::Claim claim = leases_->TryClaim(key);
    // After the claim, since a holder stores its result before it lets go.
    if (auto found = co_await Find({key})) {
      if (rivals > 0) found->set_cache_outcome(v1::CACHE_OUTCOME_JOINED);
      co_return *std::move(found);
    }
    if (std::exchange(rival, claim.rival) != claim.rival) ++rivals;
    if (rival == 0 || rivals > kMostRivals)
      co_return co_await CompileAndKeep(key, context, compile);
    // Polling adds an eighth to the wait at most.
    co_await Sleep(std::min<CallContext::Clock::duration>(
        kShortestNap + (CallContext::Clock::now() - start) / 8, kLongestNap));
    KILN_CO_RETURN_IF_ERROR(context.Check());
  }
}

Task<Cache::Result> Cache::CompileAndKeep(const CacheKey& key,
                                          const CallContext& context,
                                          Flights::Compile compile) {
  Result result = co_await compile(context);
  if (result.ok() && result->outcome() == v1::OUTCOME_SUCCEEDED)
    Keep(key, *result);
  co_return result;
}

Task<std::optional<v1::CompileResult>> Cache::Find(const KeyList& keys) {
  for (size_t tier = 0; tier < tiers_.size(); ++tier) {
    if (tier > 0) co_await ReadyToBlock();
    for (const CacheKey& key : keys) {
      if (auto found = FindIn(tier, key)) co_return found;
    }
  }
  co_return std::nullopt;
}

std::optional<v1::CompileResult> Cache::FindIn(size_t tier,
                                               const CacheKey& key) {
  const Store::Value value = tiers_[tier]->Get(key);
  v1::CompileResult result;
  if (value == nullptr || !result.ParseFromString(*value)) return std::nullopt;
  for (size_t nearer = 0; nearer < tier; ++nearer)
    tiers_[nearer]->Put(key, value);
  result.set_cache_outcome(v1::CACHE_OUTCOME_HIT);
  return result;
}

void Cache::Keep(const CacheKey& key, v1::CompileResult& result) {
  // What says how this one was made is not true of a hit.
  v1::CompileResult making;
  const auto swap_making = [&] {
    making.mutable_timings()->Swap(result.mutable_timings());
    const uint32_t compiled = making.compiled_parts();
    making.set_compiled_parts(result.compiled_parts());
    result.set_compiled_parts(compiled);
  };
  swap_making();
  const auto value =
      std::make_shared<const std::string>(result.SerializeAsString());
  swap_making();
  for (const auto& tier : tiers_) tier->Put(key, value);
}

absl::Status Cache::Clear() {
  absl::Status status;
  for (const auto& tier : tiers_) status.Update(tier->Clear());
  return status;
}

std::vector<v1::CacheTier> Cache::Describe(bool count_entries) const {
  std::vector<v1::CacheTier> tiers;
  tiers.reserve(tiers_.size());
  for (const auto& tier : tiers_)
    tiers.push_back(tier->Describe(count_entries));
  return tiers;
}

}  // namespace kiln
