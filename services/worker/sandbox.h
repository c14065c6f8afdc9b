// Confines a worker, so that a module cannot reach the machine through it.

#ifndef KILN_SERVICES_WORKER_SANDBOX_H_
#define KILN_SERVICES_WORKER_SANDBOX_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace kiln {

// All that stays within reach, besides open descriptors and memory files.
struct Allowance {
  // Their files may be read, and those that their symbolic links name. A folder
  // need not exist.
  std::vector<std::filesystem::path> folders;

  // They may be run, with their shared libraries.
  std::vector<std::filesystem::path> programs;

  // If it is set, files may be made, read and removed in it, but not run.
  std::filesystem::path own_folder;
};

// Confines this process and its children for good. It must have one thread, and
// lead its process group.
//
// Returns what the kernel lacks, of "Landlock" and "seccomp"; the rest is in
// force. After a failure the process must not serve.
absl::StatusOr<std::vector<std::string>> EnterSandbox(
    const Allowance& allowance);

}  // namespace kiln

#endif  // KILN_SERVICES_WORKER_SANDBOX_H_
