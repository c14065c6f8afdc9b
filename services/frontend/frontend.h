// Source code becomes IR on the caller's machine, where its headers are.

#ifndef KILN_SERVICES_FRONTEND_FRONTEND_H_
#define KILN_SERVICES_FRONTEND_FRONTEND_H_

#include "absl/status/statusor.h"
#include "kiln/worker/v1/frontend.pb.h"
#include "services/base/call_context.h"
#include "services/cache/cache_options.h"

namespace kiln {

using worker::v1::Translation;

// Runs clang, in a process of its own, unless the cache's folder has what that
// would give. The errors are those of `context`, and UNAVAILABLE if clang does
// not run or crashes.
absl::StatusOr<Translation> Translate(const worker::v1::FrontendJob& job,
                                      const CacheOptions& cache,
                                      const CallContext& context);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_FRONTEND_H_
