#include "services/pool/connection.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>

#include "core/status_macros.h"
#include "services/worker/protocol.h"

namespace kiln {
namespace {

// Protobuf's own limit.
constexpr FrameSize kMaxFrameSize = std::numeric_limits<int>::max();

absl::Status PeerGone() {
  return {Connection::kPeerGone, "the worker has gone"};
}

absl::Status Garbled() {
  return {Connection::kGarbled,
          "the worker sent a message that cannot be read"};
}

bool ShouldRetry() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

absl::Status Connection::Send(const google::protobuf::MessageLite& message,
                              const absl::Cord& tail) const {
  const FrameSize size = message.ByteSizeLong() + tail.size();
  if (size > kMaxFrameSize) {
    return absl::ResourceExhaustedError("the request is larger than 2 GiB");
  }
  // Small pieces go together.
  constexpr size_t kBatchBytes = 256 << 10;
  std::string batch(reinterpret_cast<const char*>(&size), sizeof(size));
  message.AppendToString(&batch);
  for (const absl::string_view piece : tail.Chunks()) {
    if (batch.size() + piece.size() > kBatchBytes) {
      KILN_RETURN_IF_ERROR(SendBytes(batch));
      batch.clear();
    }
    if (piece.size() > kBatchBytes) {
      KILN_RETURN_IF_ERROR(SendBytes(piece));
    } else {
      batch.append(piece.data(), piece.size());
    }
  }
  return SendBytes(batch);
}

absl::Status Connection::SendBytes(absl::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(process_.socket(), bytes.data(), bytes.size(),
                              MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes.remove_prefix(sent);
    } else if (!ShouldRetry()) {
      return PeerGone();
    } else {
      KILN_RETURN_IF_ERROR(Await(POLLOUT));
    }
  }
  return absl::OkStatus();
}

absl::Status Connection::Receive(google::protobuf::MessageLite& message) const {
  FrameSize size = 0;
  KILN_RETURN_IF_ERROR(
      ReceiveBytes(reinterpret_cast<char*>(&size), sizeof(size)));
  if (size > kMaxFrameSize) return Garbled();
  const auto frame = std::make_unique_for_overwrite<char[]>(size);
  KILN_RETURN_IF_ERROR(ReceiveBytes(frame.get(), size));
  return message.ParseFromArray(frame.get(), static_cast<int>(size))
             ? absl::OkStatus()
             : Garbled();
}

absl::Status Connection::ReceiveBytes(char* data, size_t size) const {
  for (size_t done = 0; done < size;) {
    const ssize_t received =
        recv(process_.socket(), data + done, size - done, MSG_DONTWAIT);
    if (received > 0) {
      done += received;
    } else if (received == 0 || !ShouldRetry()) {
      return PeerGone();
    } else {
      KILN_RETURN_IF_ERROR(Await(POLLIN));
    }
  }
  return absl::OkStatus();
}

absl::Status Connection::Await(short events) const {
  using std::chrono::milliseconds;
  pollfd socket = {.fd = process_.socket(), .events = events};
  while (true) {
    const milliseconds left = std::chrono::ceil<milliseconds>(
        std::min(end_, context_.deadline) - CallContext::Clock::now());
    const milliseconds wait =
        std::clamp(left, milliseconds(0), CallContext::kCheckInterval);
    if (poll(&socket, 1, static_cast<int>(wait.count())) > 0) {
      return absl::OkStatus();
    }
    KILN_RETURN_IF_ERROR(context_.Check());
    if (CallContext::Clock::now() >= end_) {
      return {kOutOfTime, "the worker did not answer in time"};
    }
    if (memory_limit_ && process_.ResidentBytes() > *memory_limit_) {
      return {kOutOfMemory, "the worker holds too much memory"};
    }
    // A child of the worker can hold the socket open after the worker's death.
    if (process_.HasExited() && poll(&socket, 1, 0) == 0) return PeerGone();
  }
}

}  // namespace kiln
