#ifndef KILN_SERVICES_CLIENT_RETRIES_H_
#define KILN_SERVICES_CLIENT_RETRIES_H_

#include <chrono>
#include <cstddef>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "kiln/client_options.h"
#include "services/client/servers.h"

namespace kiln {

// Decides whether one call is made again, and waits for that. Not thread-safe.
class Retries {
 public:
  // Both options outlive this.
  Retries(const ClientOptions& client, const CallOptions& call, size_t servers)
      : client_(client), call_(call), servers_(servers) {}

  // Whether another attempt might not end in `failure`.
  static bool IsTransient(const absl::Status& failure);

  // Returns OK when it is time to try the next server, or else the status that
  // the call ends with. Each server is tried before the first wait.
  absl::Status AwaitNextAttempt(const absl::Status& failure,
                                bool may_go_round_again);

  // After progress, patience starts afresh.
  void Reset();

 private:
  using Clock = std::chrono::steady_clock;

  const ClientOptions& client_;
  const CallOptions& call_;
  const size_t servers_;
  size_t failures_ = 0;
  Clock::time_point first_failure_;
  Clock::time_point last_overload_;
  // A refusal for overload among this round's attempts, or OK.
  absl::Status overload_;
};

// Makes `call` on the servers of `order` until one answers, and leaves that one
// at its front.
absl::Status CallAny(const Servers& servers, std::vector<size_t>& order,
                     const CallOptions& options,
                     absl::FunctionRef<grpc::Status(Servers::Attempt&)> call);

// Puts the first server last.
void MoveOn(std::vector<size_t>& order);

}  // namespace kiln

#endif  // KILN_SERVICES_CLIENT_RETRIES_H_
