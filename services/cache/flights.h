#ifndef KILN_SERVICES_CACHE_FLIGHTS_H_
#define KILN_SERVICES_CACHE_FLIGHTS_H_

#include <memory>
#include <mutex>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "kiln/v1/compiler.pb.h"
#include "services/base/call_context.h"
#include "services/cache/store.h"

namespace kiln {

// Lets calls with one key share one compile. Thread-safe.
class Flights {
 public:
  using Result = absl::StatusOr<v1::CompileResult>;
  using Compile = absl::FunctionRef<Result(const CallContext&)>;

  // Joins the flight of `key`, or else runs `compile` on this thread, which
  // saves a hop. That is stopped only when every caller has given up, so a
  // first caller that gives up may have to stay until the others are served.
  Result Run(const CacheKey& key, const CallContext& context, Compile compile);

  // Nothing if there is no flight to join.
  std::optional<Result> Join(const CacheKey& key, const CallContext& context);

 private:
  struct Flight;

  std::optional<Result> Join(const CacheKey& key, const CallContext& context,
                             std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;  // Also guards each flight.
  absl::flat_hash_map<CacheKey, std::shared_ptr<Flight>> flights_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_FLIGHTS_H_
