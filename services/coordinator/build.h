#ifndef KILN_SERVICES_COORDINATOR_BUILD_H_
#define KILN_SERVICES_COORDINATOR_BUILD_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "kiln/v1/compiler.pb.h"
#include "services/async/task.h"
#include "services/base/call_context.h"
#include "services/cache/cache.h"
#include "services/cache/key.h"
#include "services/coordinator/admission.h"
#include "services/coordinator/held_request.h"
#include "services/coordinator/job_runner.h"

namespace kiln {

// What the builds of one request share.
struct BuildSite {
  const HeldRequest& request;
  JobRunner& runner;
  Admission& admission;
  Cache& cache;
  // Null if the cache is not to be used.
  const CacheKeys* keys;
  // As in Work.
  std::string owner;
};

// Compiles the request for one architecture. A worker either does so at once,
// or cuts the module; then the parts that the cache lacks are compiled on all
// workers, and one worker joins them.
Task<absl::StatusOr<v1::CompileResult>> Build(const BuildSite& site,
                                              absl::string_view architecture,
                                              const CallContext& context);

}  // namespace kiln

#endif  // KILN_SERVICES_COORDINATOR_BUILD_H_
