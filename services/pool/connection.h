#ifndef KILN_SERVICES_POOL_CONNECTION_H_
#define KILN_SERVICES_POOL_CONNECTION_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "absl/strings/cord.h"
#include "google/protobuf/message_lite.h"
#include "services/base/call_context.h"
#include "services/pool/process.h"

namespace kiln {

// Exchanges framed messages with a worker's process for a limited time. Its
// failures are the context's errors and the four codes below. After any of
// them a frame may be cut short, so the process cannot be used again.
//
// Not thread-safe.
class Connection {
 public:
  static constexpr auto kPeerGone = absl::StatusCode::kAborted;
  static constexpr auto kOutOfTime = absl::StatusCode::kOutOfRange;
  static constexpr auto kOutOfMemory = absl::StatusCode::kFailedPrecondition;
  static constexpr auto kGarbled = absl::StatusCode::kDataLoss;

  // `process` and `context` must outlive the connection. `memory_limit` is of
  // the resident set, which is looked at while waiting.
  Connection(const Process& process, const CallContext& context,
             CallContext::Clock::duration time_limit,
             std::optional<uint64_t> memory_limit = std::nullopt)
      : process_(process),
        context_(context),
        end_(CallContext::Clock::now() + time_limit),
        memory_limit_(memory_limit) {}

  // `tail` is more of the message's fields, in their binary form.
  absl::Status Send(const google::protobuf::MessageLite& message,
                    const absl::Cord& tail) const;
  absl::Status Receive(google::protobuf::MessageLite& message) const;

 private:
  absl::Status SendBytes(absl::string_view bytes) const;
  absl::Status ReceiveBytes(char* data, size_t size) const;

  // Blocks until the socket is ready for one of poll's `events`, or closed.
  absl::Status Await(short events) const;

  const Process& process_;
  const CallContext& context_;
  const CallContext::Clock::time_point end_;
  const std::optional<uint64_t> memory_limit_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_POOL_CONNECTION_H_
