#include "services/client/retries.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <random>

#include "absl/time/clock.h"
#include "services/base/retry_hint.h"

namespace kiln {

bool Retries::IsTransient(const absl::Status& failure) {
  return absl::IsUnavailable(failure) || RetryHintOf(failure).has_value();
}

absl::Status Retries::AwaitNextAttempt(const absl::Status& failure,
                                       bool has_reached_a_server) {
  using std::chrono::milliseconds;
  if (!IsTransient(failure)) return failure;
  const std::optional<milliseconds> hint = RetryHintOf(failure);
  // A server that refuses is there.
  if (hint) unavailable_since_.reset();
  std::optional<Clock::time_point>& since =
      hint ? overloaded_since_ : unavailable_since_;
  const Clock::time_point start = since.value_or(Clock::now());
  since = start;
  if (++failures_ % servers_ != 0) return absl::OkStatus();
  if (!has_reached_a_server ||
      absl::FromChrono(Clock::now() - start) >=
          (hint ? client_.overload_patience : client_.outage_patience)) {
    return failure;
  }

  // At random, so that clients which were refused together do not return
  // together.
  constexpr size_t kMostDoublings = 6;
  const milliseconds least = std::max(
      hint.value_or(milliseconds(0)),
      milliseconds(25 << std::min(failures_ / servers_, kMostDoublings)));
  const absl::Duration wait =
      absl::FromChrono(least + least * (std::random_device()() % 100) / 100);
  if (absl::Now() + wait >= call_.deadline) return failure;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, call_.cancellation,
                                         absl::ToChronoNanoseconds(wait),
                                         [] { return false; });
  return call_.cancellation.stop_requested()
             ? absl::CancelledError("the call was cancelled")
             : absl::OkStatus();
}

void Retries::Reset() {
  failures_ = 0;
  overloaded_since_.reset();
  unavailable_since_.reset();
}

}  // namespace kiln
