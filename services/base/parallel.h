#ifndef KILN_SERVICES_BASE_PARALLEL_H_
#define KILN_SERVICES_BASE_PARALLEL_H_

#include <cstddef>

#include "absl/functional/function_ref.h"

namespace kiln {

// Calls `body` for 0 to `count` - 1, starting them in order, on at most
// `max_threads` threads, and returns when all have returned. The calling thread
// is one of them, so a single call costs no thread.
void ParallelFor(size_t count, size_t max_threads,
                 absl::FunctionRef<void(size_t)> body);

// How many cores this process may use, by its affinity and its container's
// quota. At least 1.
int AvailableCores();

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_PARALLEL_H_
