#ifndef KILN_SERVICES_POOL_POOL_OPTIONS_H_
#define KILN_SERVICES_POOL_POOL_OPTIONS_H_

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace kiln {

struct PoolOptions {
  // Empty: ../lib/kiln/kiln-worker, from the running program's folder.
  std::string worker_path;

  // Plugins to load besides the installed ones.
  std::vector<std::string> plugins;

  // Other ptxas programs, each as NAME=PATH.
  std::vector<std::string> assemblers;

  // The name of the one for requests that choose none. Empty: the built-in one.
  std::string default_assembler;

  // The folders of the headers that source code may include. Empty: none.
  std::string cuda_headers;
  std::string rocm_headers;

  // 0: one for each available core.
  int max_workers = 0;

  // Whether to start every worker at once, and a replacement as soon as one has
  // gone. Otherwise each starts when a job needs it.
  bool eager = false;

  // Counts neither the wait for a free worker nor that worker's start.
  std::chrono::duration<double> job_timeout = std::chrono::seconds(600);

  // Of a worker's resident set during a job.
  uint64_t job_memory_bytes = uint64_t{8} << 30;

  // Of brackets in LLVM text.
  uint32_t max_nesting = 1000;

  // A worker that holds more than this after a job is replaced, as is one that
  // holds half of what its next job may.
  uint64_t max_resident_bytes = uint64_t{1} << 30;
};

// The command that starts a worker. INVALID_ARGUMENT if an assembler is not
// written as NAME=PATH, or two have one name, or the default is none of them,
// or jobs may have no memory.
absl::StatusOr<std::vector<std::string>> WorkerCommand(
    const PoolOptions& options);

}  // namespace kiln

#endif  // KILN_SERVICES_POOL_POOL_OPTIONS_H_
