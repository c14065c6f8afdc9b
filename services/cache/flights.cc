#include "services/cache/flights.h"

#include <list>
#include <stop_token>
#include <utility>

#include "services/async/notice.h"

namespace kiln {

struct Flights::Flight {
  CacheKey key;
  std::stop_source stop;
  // Who still wants the result. At 0 the flight is no longer in the map.
  int callers ABSL_GUARDED_BY(&Flights::mutex_) = 0;
  std::list<Notice*> waiting ABSL_GUARDED_BY(&Flights::mutex_);
  // Written once.
  std::optional<Result> result ABSL_GUARDED_BY(&Flights::mutex_);
};

Task<Flights::Result> Flights::Run(CacheKey key, const CallContext& context,
                                   Compile compile) {
  const auto [flight, is_new] = Board(key, /*may_start=*/true);
  if (!is_new) co_return co_await Await(*flight, context);

  CallContext shared = context;
  shared.stop = flight->stop.get_token();
  Result result;
  {
    const std::stop_callback on_stop(context.stop, [&] { GiveUp(*flight); });
    result = co_await compile(shared);
  }
  MutexLock lock(mutex_);
  if (flight->callers == 0) co_return result;
  flights_.erase(key);
  if (flight.use_count() > 1) flight->result = result;
  flight->callers = 0;
  for (Notice* landed : flight->waiting) landed->Give();
  co_return result;
}

Task<std::optional<Flights::Result>> Flights::Join(CacheKey key,
                                                   const CallContext& context) {
  const std::shared_ptr<Flight> flight = Board(key, /*may_start=*/false).first;
  if (flight == nullptr) co_return std::nullopt;
  co_return co_await Await(*flight, context);
}

std::pair<std::shared_ptr<Flights::Flight>, bool> Flights::Board(
    const CacheKey& key, bool may_start) {
  MutexLock lock(mutex_);
  const bool is_new = !flights_.contains(key);
  if (is_new && !may_start) return {};
  std::shared_ptr<Flight>& flight = flights_[key];
  if (is_new) flight = std::make_shared<Flight>(key);
  ++flight->callers;
  return {flight, is_new};
}

void Flights::GiveUp(Flight& flight) {
  MutexLock lock(mutex_);
  if (flight.callers == 0) return;
  if (--flight.callers != 0) return;
  flights_.erase(flight.key);
  lock.Unlock();
  flight.stop.request_stop();
}

Task<Flights::Result> Flights::Await(Flight& flight,
                                     const CallContext& context) {
  Notice landed;
  MutexLock lock(mutex_);
  const auto place = flight.waiting.insert(flight.waiting.end(), &landed);
  if (flight.result) landed.Give();
  lock.Unlock();
  co_await landed.Await(context.stop);
  lock.Lock();
  flight.waiting.erase(place);
  // It may be too large to copy under the lock.
  const Result* const shared = flight.result ? &*flight.result : nullptr;
  lock.Unlock();
  if (shared == nullptr) {
    GiveUp(flight);
    co_return context.Check();
  }
  Result result = *shared;
  if (result.ok() && result->cache_outcome() != v1::CACHE_OUTCOME_HIT) {
    result->set_cache_outcome(v1::CACHE_OUTCOME_JOINED);
    result->clear_compiled_parts();
  }
  co_return result;
}

}  // namespace kiln
