#ifndef KILN_SERVICES_BASE_CALL_CONTEXT_H_
#define KILN_SERVICES_BASE_CALL_CONTEXT_H_

#include <chrono>
#include <functional>

#include "absl/status/status.h"

namespace kiln {

// Tells work done for a caller when to give up. Code that waits calls Check at
// least every kCheckInterval. That is polling because gRPC's synchronous
// server, which runs a call with no thread hop, has no notice of cancellation.
struct CallContext {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kCheckInterval{20};

  // OK while the work is still wanted, else the status that the call ends with.
  absl::Status Check() const {
    if (Clock::now() >= deadline) {
      return absl::DeadlineExceededError("the deadline has passed");
    }
    return interruption ? interruption() : absl::OkStatus();
  }

  Clock::time_point deadline = Clock::time_point::max();

  // Optional. An error stops the work. Called from several threads at once.
  std::function<absl::Status()> interruption;
};

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_CALL_CONTEXT_H_
