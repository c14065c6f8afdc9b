#ifndef KILN_SERVICES_BASE_PARALLEL_H_
#define KILN_SERVICES_BASE_PARALLEL_H_

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "services/base/call_context.h"

namespace kiln {

// Calls `body` for 0 to `count` - 1, starting them in order, on at most
// `max_threads` threads, and returns when all have returned. The calling thread
// is one of them, so a single call costs no thread.
void ParallelFor(size_t count, size_t max_threads,
                 absl::FunctionRef<void(size_t)> body);

// The same for work that can fail. The first error is the result, and stops the
// other calls through the context that they are given.
absl::Status ParallelTry(
    size_t count, size_t max_threads, const CallContext& context,
    absl::FunctionRef<absl::Status(size_t, const CallContext&)> body);

// How many cores this process may use, by its affinity, its container's
// quota and its limit on processes. At least 1.
int AvailableCores();

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_PARALLEL_H_
