#include "services/cli/process.h"

#include <malloc.h>

#include <csignal>

#include "absl/synchronization/mutex.h"

namespace kiln {

void PrepareProcess() {
  // If the parent ignores it, so would we, and lose how a worker ended.
  std::signal(SIGCHLD, SIG_DFL);
  // A limit on the size of files is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // Debian builds Abseil with this debugging aid on, which slows each of gRPC's
  // locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // A heap for each of gRPC's threads costs more to set up than it saves.
  mallopt(M_ARENA_MAX, 1);
}

}  // namespace kiln
