#ifndef KILN_SERVICES_SERVER_EXCHANGE_H_
#define KILN_SERVICES_SERVER_EXCHANGE_H_

#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "google/protobuf/message_lite.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/async_stream.h"
#include "grpcpp/support/byte_buffer.h"
#include "services/async/task.h"
#include "services/base/mutex.h"

namespace kiln {

class Exchange;

// Handles the events of `queue` on this thread, until it has been shut down.
//
// gRPC 1.51's callback API is such a queue too, but its threads sleep for 100
// ms after each idle second, which a lone request would have to wait out.
void ServeEvents(grpc::CompletionQueue& queue);

// All that exist of one server. Thread-safe.
class Exchanges {
 public:
  std::vector<std::shared_ptr<Exchange>> List() const;
  size_t size() const;

 private:
  friend class Exchange;

  mutable Mutex mutex_;
  std::list<std::weak_ptr<Exchange>> all_ ABSL_GUARDED_BY(mutex_);
};

// The messages of one gRPC call, unparsed. It lives until gRPC is done with it.
// Thread-safe.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  using Clock = std::chrono::steady_clock;
  using Stream =
      grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;
  // Asks gRPC for the next call of a method. The last is the event's tag.
  using Request = std::function<void(grpc::ServerContext*, Stream*, void*)>;

  // Since when it has been waiting for its client.
  struct Transfer {
    Clock::time_point start;
    // A stream between its requests, which may be silent for as long as it
    // likes.
    bool may_be_idle;
    bool is_upload;
    // Of the answers that wait behind the one being sent.
    uint64_t backlog_bytes = 0;
  };

  // Null once the server has shut down.
  static Task<std::shared_ptr<Exchange>> Accept(Exchanges& all,
                                                const Request& request);

  // Trailing metadata may be added until the first Read.
  grpc::ServerContext& grpc_context() { return context_; }

  // Stops when the client has gone, or its deadline has passed, or at Stop.
  std::stop_token stop_token() const { return stop_.get_token(); }
  void Stop() { stop_.request_stop(); }

  // One at a time. Nothing after the last message, or if the call has broken.
  // The error is the one that was given to Abandon.
  Task<absl::StatusOr<std::optional<absl::Cord>>> Read(bool may_be_idle);

  // Messages go in order. `on_sent` is called also if that fails.
  void Write(const google::protobuf::MessageLite& message,
             std::function<void()> on_sent);

  // After all that has been written. `last` may be null. A retry hint is passed
  // on. Only the first End or Abandon counts.
  void End(const absl::Status& status,
           const google::protobuf::MessageLite* last = nullptr,
           std::function<void()> on_sent = nullptr);

  // The oldest, if there is any.
  std::optional<Transfer> transfer() const;

  // Ends it if it has a transfer, whose bytes are then freed. A client that is
  // not reading learns only that it has been cancelled.
  void Abandon(const absl::Status& status);

 private:
  struct Outgoing {
    uint64_t size() const { return message ? message->Length() : 0; }

    std::optional<grpc::ByteBuffer> message;
    std::optional<grpc::Status> status;
    std::function<void()> on_sent;
  };

  Exchange() = default;

  void Send(Outgoing outgoing) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void SendFirst() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  grpc::Status Conclude(const absl::Status& status)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  grpc::ServerContext context_;
  Stream stream_{&context_};
  std::stop_source stop_;

  mutable Mutex mutex_;
  std::optional<Transfer> reading_ ABSL_GUARDED_BY(mutex_);
  // The first is with gRPC.
  std::list<Outgoing> outgoing_ ABSL_GUARDED_BY(mutex_);
  uint64_t outgoing_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  Clock::time_point sending_since_ ABSL_GUARDED_BY(mutex_);
  bool has_ended_ ABSL_GUARDED_BY(mutex_) = false;
  absl::Status abandoned_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_EXCHANGE_H_
