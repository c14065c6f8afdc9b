#ifndef KILN_SERVICES_BASE_CALL_CONTEXT_H_
#define KILN_SERVICES_BASE_CALL_CONTEXT_H_

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>

#include "absl/status/status.h"

namespace kiln {

// Tells work done for a caller when to give up. Code that has a worker calls
// Check at least every kCheckInterval, and code that only waits at each
// EndOfNap. That is polling because gRPC's synchronous server, which runs a
// call with no thread hop, has no notice of cancellation.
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

  // Long, since thousands may be waiting.
  Clock::time_point EndOfNap() const {
    return std::min(deadline, Clock::now() + 10 * kCheckInterval);
  }

  Clock::time_point deadline = Clock::time_point::max();

  // Optional. An error stops the work. Called from several threads at once.
  std::function<absl::Status()> interruption;

  // Whom the work is for: an authenticated name, or empty, and one of its
  // clients.
  std::string tenant;
  std::string client;
};

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_CALL_CONTEXT_H_
