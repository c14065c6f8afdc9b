#ifndef KILN_SERVICES_LAUNCH_JOBS_H_
#define KILN_SERVICES_LAUNCH_JOBS_H_

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "kiln/launch/v1/steps.pb.h"
#include "services/cache/cache.h"
#include "services/cli/endpoint_options.h"
#include "services/launch/farm.h"
#include "services/launch/records.h"
#include "services/launch/slots.h"
#include "services/steps/tool.h"

namespace kiln::launch {

// Gets a step's result from the caller's cache, from another process that is at
// it, from a server, or else by running it here. Thread-safe.
class Jobs {
 public:
  // `options` and `records` outlive this.
  Jobs(const EndpointOptions& options, const Records& records,
       Jobserver jobserver);

  // As Farm::Run. An error means that it could not be run anywhere.
  absl::StatusOr<v1::StepResult> Run(const v1::Step& step, const Tool& tool,
                                     absl::FunctionRef<void(v1::Step&)> fill,
                                     const CallContext& context);

  // Waits for a process that holds the lease on `key`, if there is one, and
  // then gives no lease.
  Leases::Claim ClaimOrAwait(const CacheKey& key, const CallContext& context);

  // For whatever else runs on this machine.
  Slots& slots() { return *slots_; }

 private:
  std::optional<v1::StepResult> TryFarm(const v1::Step& step, const Tool& tool,
                                        absl::FunctionRef<void(v1::Step&)> fill,
                                        const CallContext& context);

  const EndpointOptions& options_;
  const Records& records_;
  std::unique_ptr<Cache> cache_;
  // The cache's, or null.
  Leases* leases_ = nullptr;
  std::unique_ptr<Slots> slots_;

  std::once_flag connected_, warned_;
  absl::StatusOr<Farm> farm_;
  std::atomic<bool> has_given_up_ = false;
};

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_JOBS_H_
