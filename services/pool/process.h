#ifndef KILN_SERVICES_POOL_PROCESS_H_
#define KILN_SERVICES_POOL_PROCESS_H_

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/base/unique_fd.h"

namespace kiln {

// A child process with the descriptors of services/worker/protocol.h, and
// nothing else of its parent's: no environment, no terminal, no open file.
//
// Not thread-safe.
class Process {
 public:
  struct Progress {
    std::string stage;  // Empty if no job has begun since ClearRecords.
    std::string function;
  };

  // Runs `command`, whose first word is the program's path. Does not wait for
  // it to load. UNAVAILABLE on failure.
  static absl::StatusOr<std::unique_ptr<Process>> Spawn(
      const std::vector<std::string>& command);

  // Calls Kill.
  ~Process();

  int socket() const { return socket_.get(); }

  bool HasExited() const;

  // 0 once it has ended.
  uint64_t ResidentBytes() const;

  // Kills the process and its group, and reaps it. Returns how it ended, such
  // as "was killed by SIGSEGV (Segmentation fault)". May be called again.
  const std::string& Kill();

  // After Kill: whether it had ended at one of its own limits on memory.
  bool ran_out_of_memory() const { return ran_out_of_memory_; }

  // These two are meant for a process that has ended.
  Progress ReadProgress() const;
  std::string FirstLineOfOutput() const;

  // Forgets the progress and the output. The process must be idle.
  void ClearRecords();

 private:
  Process() = default;

  pid_t pid_ = 0;  // 0 once it has been reaped.
  std::string ending_;
  bool ran_out_of_memory_ = false;
  UniqueFd socket_;
  UniqueFd progress_;
  UniqueFd output_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_POOL_PROCESS_H_
