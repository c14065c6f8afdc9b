#include "services/cache/flights.h"

#include <condition_variable>
#include <utility>

namespace kiln {

struct Flights::Flight {
  int passengers = 0;
  // Once it is, it is no longer in the map, and nobody can join.
  bool is_abandoned = false;
  std::optional<Result> result;
  std::condition_variable landed;
};

Flights::Result Flights::Run(const CacheKey& key, const CallContext& context,
                             Compile compile) {
  std::unique_lock lock(mutex_);
  if (std::optional<Result> joined = Join(key, context, lock))
    return *std::move(joined);
  const auto flight = flights_[key] = std::make_shared<Flight>();
  lock.unlock();

  CallContext shared = context;
  shared.deadline = CallContext::Clock::time_point::max();
  shared.interruption = [&] {
    absl::Status own = context.Check();
    if (own.ok()) return own;
    std::lock_guard guard(mutex_);
    if (flight->passengers > 0) return absl::OkStatus();
    if (!std::exchange(flight->is_abandoned, true)) flights_.erase(key);
    return own;
  };
  Result result = compile(shared);

  lock.lock();
  if (!flight->is_abandoned) flights_.erase(key);
  if (flight->passengers > 0) flight->result = result;
  flight->landed.notify_all();
  return result;
}

std::optional<Flights::Result> Flights::Join(const CacheKey& key,
                                             const CallContext& context) {
  std::unique_lock lock(mutex_);
  return Join(key, context, lock);
}

std::optional<Flights::Result> Flights::Join(
    const CacheKey& key, const CallContext& context,
    std::unique_lock<std::mutex>& lock) {
  const auto found = flights_.find(key);
  if (found == flights_.end()) return std::nullopt;
  const std::shared_ptr<Flight> flight = found->second;
  ++flight->passengers;
  absl::Status status;
  while (status.ok() && !flight->result) {
    flight->landed.wait_until(lock, context.EndOfNap());
    lock.unlock();
    status = context.Check();
    lock.lock();
  }
  --flight->passengers;
  if (!flight->result) return status;
  lock.unlock();
  Result result = *flight->result;
  if (result.ok() && result->cache_outcome() != v1::CACHE_OUTCOME_HIT) {
    result->set_cache_outcome(v1::CACHE_OUTCOME_JOINED);
    result->clear_compiled_parts();
  }
  return result;
}

}  // namespace kiln
