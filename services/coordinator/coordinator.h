#ifndef KILN_SERVICES_COORDINATOR_COORDINATOR_H_
#define KILN_SERVICES_COORDINATOR_COORDINATOR_H_

#include <array>
#include <atomic>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kiln/launch/v1/steps.pb.h"
#include "kiln/v1/compiler.pb.h"
#include "services/async/task.h"
#include "services/base/call_context.h"
#include "services/cache/cache.h"
#include "services/cache/memory_store.h"
#include "services/coordinator/admission.h"
#include "services/coordinator/held_request.h"
#include "services/coordinator/job_runner.h"

namespace kiln {

struct BuildSite;

namespace launch {
class OfferedTools;
}

struct CoordinatorOptions {
  int max_architectures = 128;

  // See Admission. Hits are not counted.
  uint64_t max_queued = 4096;
  uint64_t max_queued_bytes = uint64_t{2} << 30;

  // Whether tenants hit each other's results.
  bool share_cache = false;

  // From a tenant to others whose results it hits too.
  std::multimap<std::string, std::string> may_read;

  // For steps of other compilers. They outlive the coordinator. Null: none.
  const launch::OfferedTools* tools = nullptr;
};

// The kiln.v1.Compiler service without a transport, as both kilnd and the
// embedded command run it. The errors are those that compiler.proto lists.
//
// Thread-safe.
class Coordinator {
 public:
  // Both must outlive the coordinator.
  Coordinator(JobRunner& runner, Cache& cache,
              const CoordinatorOptions& options = {})
      : runner_(runner),
        cache_(cache),
        options_(options),
        admission_(runner.parallelism(), options.max_queued,
                   options.max_queued_bytes) {}

  template <typename Response>
  using Reply = Task<absl::StatusOr<Response>>;

  Reply<v1::CompileResponse> Compile(const HeldRequest& sent,
                                     const CallContext& context) const;

  Reply<v1::PackResponse> Pack(v1::PackRequest request,
                               const CallContext& context) const;

  Reply<v1::InspectResponse> Inspect(v1::InspectRequest request,
                                     const CallContext& context) const;

  Reply<v1::ListTargetsResponse> ListTargets(v1::ListTargetsRequest request,
                                             const CallContext& context) const;

  Reply<v1::ListBuiltinsResponse> ListBuiltins(
      v1::ListBuiltinsRequest request, const CallContext& context) const;

  Reply<v1::GetStatusResponse> GetStatus(v1::GetStatusRequest request,
                                         const CallContext& context) const;

  Reply<v1::ClearCacheResponse> ClearCache(v1::ClearCacheRequest request,
                                           const CallContext& context) const;

  // These two are those of steps.proto.
  Reply<launch::v1::RunStepResponse> RunStep(launch::v1::RunStepRequest request,
                                             const CallContext& context) const;
  Reply<launch::v1::ListToolsResponse> ListTools(
      launch::v1::ListToolsRequest request, const CallContext& context) const;

  // GetStatus without the toolchain. Counting a folder's entries takes time.
  v1::GetStatusResponse Status(bool count_entries) const;

  // Whether no request waits for a worker, or has one.
  bool IsIdle() const { return admission_.IsIdle(); }

  const CoordinatorOptions& options() const { return options_; }

  // How many jobs make progress at once.
  int parallelism() const { return runner_.parallelism(); }

 private:
  // After a miss. Nothing if the request has only digests, and no flight has
  // the result.
  Task<std::optional<Cache::Result>> CompileMiss(
      const BuildSite& site, absl::string_view architecture,
      const CallContext& context) const;

  Reply<worker::v1::Answer> RunAdmitted(Work work,
                                        const CallContext& context) const;

  Task<Cache::Result> ExecuteStep(const launch::v1::Step& step,
                                  const CallContext& context) const;

  // Whose entries of the cache a call writes.
  std::string OwnerOf(const CallContext& context) const {
    return options_.share_cache ? "" : context.tenant;
  }

  // That one, and then the others whose entries it reads.
  std::vector<std::string> SourcesOf(const CallContext& context) const;

  JobRunner& runner_;
  Cache& cache_;
  const CoordinatorOptions options_;
  mutable Admission admission_;
  mutable MemoryStore headers_{uint64_t{32} << 20};
  const CallContext::Clock::time_point start_ = CallContext::Clock::now();
  // By v1::CacheOutcome.
  mutable std::array<std::atomic<uint64_t>, v1::CacheOutcome_ARRAYSIZE>
      results_ = {};
};

}  // namespace kiln

#endif  // KILN_SERVICES_COORDINATOR_COORDINATOR_H_
