// A worker's own view of its memory. The pool enforces the limit itself, by
// watching the resident set.

#ifndef KILN_SERVICES_WORKER_MEMORY_H_
#define KILN_SERVICES_WORKER_MEMORY_H_

#include <cstdint>

namespace kiln {

// Bounds what the pool does not see, or sees too late: child processes, memory
// files and single huge allocations. A failed allocation then ends the process
// with kWorkerOutOfMemory, and a file that is too large with SIGXFSZ.
//
// Call it before entering the sandbox.
void LimitMemory(uint64_t job_bytes);

// Works in the sandbox, after LimitMemory.
uint64_t ResidentBytes();

}  // namespace kiln

#endif  // KILN_SERVICES_WORKER_MEMORY_H_
