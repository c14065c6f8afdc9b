#include "services/client/retries.h"

#include <algorithm>
#include <condition_variable>
#include <optional>
#include <random>
#include <utility>

#include "absl/time/clock.h"
#include "services/base/mutex.h"
#include "services/base/retry_hint.h"

namespace kiln {

bool Retries::IsTransient(const absl::Status& failure) {
  return absl::IsUnavailable(failure) || RetryHintOf(failure).has_value();
}

absl::Status Retries::AwaitNextAttempt(const absl::Status& failure,
                                       bool may_go_round_again) {
  using std::chrono::milliseconds;
  if (!IsTransient(failure)) return failure;
  const Clock::time_point now = Clock::now();
  if (failures_ == 0) first_failure_ = last_overload_ = now;
  if (RetryHintOf(failure)) {
    overload_ = failure;
    last_overload_ = now;
  }
  if (++failures_ % servers_ != 0) return absl::OkStatus();

  // As long as one server is there to refuse, it is no outage.
  absl::Status cause =
      overload_.ok() ? failure : std::exchange(overload_, absl::OkStatus());
  const std::optional<milliseconds> hint = RetryHintOf(cause);
  if (!may_go_round_again || (hint ? absl::FromChrono(now - first_failure_) >=
                                         client_.overload_patience
                                   : absl::FromChrono(now - last_overload_) >=
                                         client_.outage_patience)) {
    return cause;
  }

  // At random, so that clients which were refused together do not return
  // together.
  constexpr size_t kMostDoublings = 6;
  const milliseconds least = std::max(
      hint.value_or(milliseconds(0)),
      milliseconds(25 << std::min(failures_ / servers_, kMostDoublings)));
  const absl::Duration wait =
      absl::FromChrono(least + least * (std::random_device()() % 100) / 100);
  if (absl::Now() + wait >= call_.deadline) return cause;
  Mutex mutex;
  MutexLock lock(mutex);
  std::condition_variable_any().wait_for(mutex, call_.cancellation,
                                         absl::ToChronoNanoseconds(wait),
                                         [] { return false; });
  return call_.cancellation.stop_requested()
             ? absl::CancelledError("the call was cancelled")
             : absl::OkStatus();
}

void Retries::Reset() {
  failures_ = 0;
  overload_ = absl::OkStatus();
}

absl::Status CallAny(const Servers& servers, std::vector<size_t>& order,
                     const CallOptions& options,
                     absl::FunctionRef<grpc::Status(Servers::Attempt&)> call) {
  for (Retries retries(servers.options(), options, servers.size());;
       MoveOn(order)) {
    Servers::Attempt attempt(servers, order.front(), options);
    absl::Status status = attempt.Conclude(call(attempt));
    if (status.ok()) return status;
    status = retries.AwaitNextAttempt(status, servers.AreWorthRetrying());
    if (!status.ok()) return status;
  }
}

void MoveOn(std::vector<size_t>& order) {
  std::ranges::rotate(order, order.begin() + 1);
}

}  // namespace kiln
