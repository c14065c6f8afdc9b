#ifndef KILN_SERVICES_CACHE_FLIGHTS_H_
#define KILN_SERVICES_CACHE_FLIGHTS_H_

#include <memory>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "kiln/v1/compiler.pb.h"
#include "services/async/task.h"
#include "services/base/call_context.h"
#include "services/base/mutex.h"
#include "services/cache/store.h"

namespace kiln {

// Lets calls with one key share one compile. Thread-safe.
class Flights {
 public:
  using Result = absl::StatusOr<v1::CompileResult>;
  using Compile = absl::FunctionRef<Task<Result>(const CallContext&)>;

  // Joins the flight of `key`, or else runs `compile`. That is stopped only
  // when every caller has given up, so a first caller that gives up may have to
  // stay until the others are served.
  Task<Result> Run(CacheKey key, const CallContext& context, Compile compile);

  // Nothing if there is no flight to join.
  Task<std::optional<Result>> Join(CacheKey key, const CallContext& context);

 private:
  struct Flight;

  // Counts the caller in. Null if `key` has no flight and `may_start` is false.
  // The second is whether the flight is new.
  std::pair<std::shared_ptr<Flight>, bool> Board(const CacheKey& key,
                                                 bool may_start);
  // The last to do so stops the flight.
  void GiveUp(Flight& flight);
  Task<Result> Await(Flight& flight, const CallContext& context);

  Mutex mutex_;
  absl::flat_hash_map<CacheKey, std::shared_ptr<Flight>> flights_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_FLIGHTS_H_
