#include "services/server/stream_session.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "services/async/notice.h"
#include "services/base/mutex.h"
#include "services/base/retry_hint.h"
#include "services/base/text.h"
#include "services/base/wire.h"
#include "services/coordinator/validate.h"

namespace kiln {
namespace {

void SetError(const absl::Status& status, v1::RequestError& error) {
  error.set_code(static_cast<int>(status.code()));
  error.set_message(ValidUtf8(status.message()));
  if (const auto wait = RetryHintOf(status))
    error.set_retry_after_milliseconds(wait->count());
}

// While too many requests lack their answers nothing is read, and HTTP/2's flow
// control holds the client back.
class StreamSession {
 public:
  explicit StreamSession(const Call& call) : call_(call) {}

  Task<> Run() {
    absl::Status status = co_await ReadAll();
    co_await AwaitFewerThan(1);
    status.Update(call_.context().Check());
    call_.exchange().End(call_.Explain(status));
  }

 private:
  // The first keep the workers busy, and the others reach the hits behind many
  // misses.
  uint64_t MostUnanswered() const {
    const Coordinator& coordinator = call_.facilities().coordinator;
    return std::max<uint64_t>(
        2 * coordinator.parallelism() + 2,
        std::min<uint64_t>(256, coordinator.options().max_queued / 2));
  }

  Task<absl::Status> ReadAll() {
    while (true) {
      co_await AwaitFewerThan(MostUnanswered());
      KILN_CO_ASSIGN_OR_RETURN(
          const std::optional<absl::Cord> bytes,
          co_await call_.exchange().Read(/*may_be_idle=*/true));
      if (!bytes) co_return absl::OkStatus();
      KILN_CO_RETURN_IF_ERROR(call_.Authorize());
      v1::CompileStreamRequest envelope;
      KILN_CO_ASSIGN_OR_RETURN(
          const std::vector<WireField> fields,
          TakeFields(*bytes, {v1::CompileStreamRequest::kRequestFieldNumber},
                     envelope));
      absl::Cord request;
      for (const WireField& field : fields) request.Append(field.bytes);
      absl::Status refusal = RefuseUnknownFields(envelope);
      refusal.Update(
          call_.facilities().guard.Admit(/*has_others=*/Count(1) > 1));
      Answer(envelope.id(), refusal, std::move(request));
    }
  }

  Detached Answer(uint64_t id, absl::Status refusal, absl::Cord request) {
    const auto start = CallContext::Clock::now();
    Drain& drain = call_.facilities().drain;
    const bool has_entered = drain.Enter();
    if (!has_entered) refusal = ServerIsStopping();
    absl::StatusOr<v1::CompileResponse> response;
    if (refusal.ok()) {
      response = co_await call_.Compile(std::move(request),
                                        absl::StrCat("/", id), start);
    } else {
      call_.Record(absl::StrCat("/", id), start, refusal);
      response = refusal;
    }
    v1::CompileStreamResponse answer;
    answer.set_id(id);
    if (response.ok()) {
      *answer.mutable_response() = *std::move(response);
    } else {
      SetError(response.status(), *answer.mutable_error());
    }
    call_.exchange().Write(answer, [this, &drain, has_entered] {
      if (has_entered) drain.Leave();
      Count(-1);
    });
  }

  // Returns the new count.
  uint64_t Count(int change) {
    MutexLock lock(mutex_);
    unanswered_ += change;
    if (on_change_ != nullptr) on_change_->Give();
    return unanswered_;
  }

  bool HasBacklog() const {
    const auto transfer = call_.exchange().transfer();
    return transfer && transfer->backlog_bytes > kMostBacklogBytes;
  }

  // And for the backlog to shrink.
  Task<> AwaitFewerThan(uint64_t limit) {
    MutexLock lock(mutex_);
    while (unanswered_ >= limit || HasBacklog()) {
      Notice changed;
      on_change_ = &changed;
      lock.Unlock();
      co_await changed.Await();
      lock.Lock();
      on_change_ = nullptr;
    }
  }

  const Call& call_;
  Mutex mutex_;
  uint64_t unanswered_ ABSL_GUARDED_BY(mutex_) = 0;
  Notice* on_change_ ABSL_GUARDED_BY(mutex_) = nullptr;
};

}  // namespace

Task<> ServeStream(const Call& call) { co_await StreamSession(call).Run(); }

}  // namespace kiln
