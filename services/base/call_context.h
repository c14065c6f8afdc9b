#ifndef KILN_SERVICES_BASE_CALL_CONTEXT_H_
#define KILN_SERVICES_BASE_CALL_CONTEXT_H_

#include <chrono>
#include <stop_token>
#include <string>

#include "absl/status/status.h"

namespace kiln {

// Tells work done for a caller when to give up. Code that has a worker or a
// child calls Check at least every kCheckInterval. Code that only waits is
// woken by `stop`.
struct CallContext {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kCheckInterval{20};

  // OK while the work is still wanted, else the status that the call ends with.
  absl::Status Check() const {
    if (Clock::now() >= deadline)
      return absl::DeadlineExceededError("the deadline has passed");
    return stop.stop_requested()
               ? absl::CancelledError("the call was cancelled")
               : absl::OkStatus();
  }

  // Of a whole command: all calls of a process have the same, so none waits for
  // work that outlasts it. A server's calls are stopped at theirs by gRPC.
  Clock::time_point deadline = Clock::time_point::max();

  std::stop_token stop;

  // Whom the work is for: an authenticated name, or empty, and one of its
  // clients.
  std::string tenant;
  std::string client;
};

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_CALL_CONTEXT_H_
