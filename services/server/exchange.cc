#include "services/server/exchange.h"

#include <coroutine>
#include <string>
#include <utility>

#include "services/async/threads.h"
#include "services/base/retry_hint.h"
#include "services/base/wire.h"

namespace kiln {
namespace {

// A tag is one of these, on the heap. It is told whether its operation worked.
using Handler = std::function<void(bool)>;

// To be awaited: calls `start` with a tag, and gives that event's outcome.
template <typename Start>
struct Event : std::suspend_always {
  explicit Event(Start start) : start(std::move(start)) {}

  void await_suspend(std::coroutine_handle<> task) {
    // The task may end, on another thread, before this returns.
    const Start own = std::move(start);
    own(new Handler([this, task](bool ok) {
      has_worked = ok;
      task.resume();
    }));
  }
  bool await_resume() const { return has_worked; }

  Start start;
  bool has_worked = false;
};

absl::Cord ToCord(const grpc::ByteBuffer& buffer) {
  // A slice keeps all of one of gRPC's blocks, so a small message is copied.
  constexpr size_t kMostCopied = 256 << 10;
  std::vector<grpc::Slice> slices;
  std::ignore = buffer.Dump(&slices);
  absl::Cord shared;
  std::string copied;
  if (buffer.Length() <= kMostCopied) copied.reserve(buffer.Length());
  for (const grpc::Slice& slice : slices) {
    const absl::string_view bytes(reinterpret_cast<const char*>(slice.begin()),
                                  slice.size());
    if (buffer.Length() <= kMostCopied) {
      copied.append(bytes.data(), bytes.size());
    } else if (bytes.size() <= sizeof(grpc_slice)) {
      // These bytes may lie in the slice itself.
      shared.Append(bytes);
    } else {
      shared.Append(absl::MakeCordFromExternal(bytes, [slice] {}));
    }
  }
  return copied.empty() ? shared : CordOf(std::move(copied));
}

grpc::ByteBuffer ToBuffer(const google::protobuf::MessageLite& message) {
  const grpc::Slice slice(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

}  // namespace

void ServeEvents(grpc::CompletionQueue& queue) {
  ForbidBlockingOnThisThread();
  void* tag = nullptr;
  for (bool ok = false; queue.Next(&tag, &ok);)
    (*std::unique_ptr<Handler>(static_cast<Handler*>(tag)))(ok);
}

std::vector<std::shared_ptr<Exchange>> Exchanges::List() const {
  std::vector<std::shared_ptr<Exchange>> living;
  MutexLock lock(mutex_);
  for (const std::weak_ptr<Exchange>& each : all_) {
    if (auto exchange = each.lock()) living.push_back(std::move(exchange));
  }
  return living;
}

size_t Exchanges::size() const {
  MutexLock lock(mutex_);
  return all_.size();
}

Task<std::shared_ptr<Exchange>> Exchange::Accept(Exchanges& all,
                                                 const Request& request) {
  MutexLock lock(all.mutex_);
  const auto place = all.all_.emplace(all.all_.end());
  const std::shared_ptr<Exchange> own(new Exchange,
                                      [&all, place](Exchange* ended) {
                                        delete ended;
                                        MutexLock lock(all.mutex_);
                                        all.all_.erase(place);
                                      });
  *place = own;
  lock.Unlock();

  auto* const on_done = new Handler([own](bool) {
    if (own->context_.IsCancelled()) own->Stop();
  });
  own->context_.AsyncNotifyWhenDone(on_done);
  if (co_await Event(
          [&](void* tag) { request(&own->context_, &own->stream_, tag); }))
    co_return own;
  // That event comes only for a call that has begun.
  delete on_done;
  co_return nullptr;
}

Task<absl::StatusOr<std::optional<absl::Cord>>> Exchange::Read(
    bool may_be_idle) {
  grpc::ByteBuffer buffer;
  MutexLock lock(mutex_);
  if (!abandoned_.ok()) co_return abandoned_;
  reading_ = {Clock::now(), may_be_idle, /*is_upload=*/true};
  lock.Unlock();
  const bool has_message =
      co_await Event([&](void* tag) { stream_.Read(&buffer, tag); });
  lock.Lock();
  reading_.reset();
  if (!abandoned_.ok()) co_return abandoned_;
  lock.Unlock();
  if (!has_message) co_return std::nullopt;
  co_return ToCord(buffer);
}

void Exchange::Write(const google::protobuf::MessageLite& message,
                     std::function<void()> on_sent) {
  grpc::ByteBuffer buffer = ToBuffer(message);
  MutexLock lock(mutex_);
  if (!has_ended_) return Send({buffer, std::nullopt, std::move(on_sent)});
  lock.Unlock();
  on_sent();
}

void Exchange::End(const absl::Status& status,
                   const google::protobuf::MessageLite* last,
                   std::function<void()> on_sent) {
  std::optional<grpc::ByteBuffer> buffer;
  if (last != nullptr) buffer = ToBuffer(*last);
  MutexLock lock(mutex_);
  if (!has_ended_) return Send({buffer, Conclude(status), std::move(on_sent)});
  lock.Unlock();
  if (on_sent) on_sent();
}

std::optional<Exchange::Transfer> Exchange::transfer() const {
  MutexLock lock(mutex_);
  if (outgoing_.empty()) return abandoned_.ok() ? reading_ : std::nullopt;
  return Transfer{sending_since_, /*may_be_idle=*/false, /*is_upload=*/false,
                  outgoing_bytes_ - outgoing_.front().size()};
}

void Exchange::Abandon(const absl::Status& status) {
  MutexLock lock(mutex_);
  const bool is_sending = !outgoing_.empty();
  if (!is_sending && (!reading_ || has_ended_)) return;
  abandoned_ = status;
  if (!is_sending) Send({std::nullopt, Conclude(status)});
  lock.Unlock();
  if (is_sending) context_.TryCancel();
  Stop();
}

void Exchange::Send(Outgoing outgoing) {
  outgoing_bytes_ += outgoing.size();
  outgoing_.push_back(std::move(outgoing));
  if (outgoing_.size() == 1) SendFirst();
}

void Exchange::SendFirst() {
  auto* const tag = new Handler([this, own = shared_from_this()](bool) {
    MutexLock lock(mutex_);
    const std::function<void()> on_sent = std::move(outgoing_.front().on_sent);
    outgoing_bytes_ -= outgoing_.front().size();
    outgoing_.pop_front();
    if (!outgoing_.empty()) SendFirst();
    lock.Unlock();
    if (on_sent) on_sent();
  });
  sending_since_ = Clock::now();
  const auto& [message, status, on_sent] = outgoing_.front();
  if (message && status) {
    stream_.WriteAndFinish(*message, {}, *status, tag);
  } else if (message) {
    stream_.Write(*message, tag);
  } else {
    stream_.Finish(status.value_or(grpc::Status()), tag);
  }
}

grpc::Status Exchange::Conclude(const absl::Status& status) {
  has_ended_ = true;
  if (const auto wait = RetryHintOf(status))
    context_.AddTrailingMetadata(kRetryHintKey, std::to_string(wait->count()));
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(status.message())};
}

}  // namespace kiln
