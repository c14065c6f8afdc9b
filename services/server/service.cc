#include "services/server/service.h"

#include <chrono>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "kiln/v1/compiler.grpc.pb.h"
#include "services/base/text.h"
#include "services/coordinator/validate.h"

namespace kiln {
namespace {

using Stream = grpc::ServerReaderWriter<v1::CompileStreamResponse,
                                        v1::CompileStreamRequest>;

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(status.message())};
}

template <typename Response>
grpc::Status Reply(absl::StatusOr<Response> answer, Response& response) {
  if (!answer.ok()) return ToGrpc(answer.status());
  response = *std::move(answer);
  return grpc::Status::OK;
}

// The CallContext of one gRPC call.
class Call {
 public:
  Call(const grpc::ServerContext& call, const std::atomic<bool>& stopping) {
    // A call with no deadline has the clock's maximum, which cannot be moved to
    // another clock. gRPC cancels a call at a deadline beyond this as well.
    constexpr std::chrono::hours kHorizon(24 * 365);
    const auto left = call.deadline() - std::chrono::system_clock::now();
    if (left < kHorizon) context_.deadline = CallContext::Clock::now() + left;
    context_.interruption = [this, &call, &stopping] {
      if (stopping) return absl::UnavailableError("the server is stopping");
      // IsCancelled polls the call's queue, which admits only six threads.
      std::lock_guard lock(mutex_);
      return call.IsCancelled() ? absl::CancelledError("the call was cancelled")
                                : absl::OkStatus();
    };
  }

  const CallContext& context() const { return context_; }

 private:
  std::mutex mutex_;
  CallContext context_;
};

// Answers one stream. Each of its threads in turn reads a request, compiles it
// and writes the answer. While all are busy nothing is read, and HTTP/2's flow
// control holds the client back.
class StreamSession {
 public:
  StreamSession(const Coordinator& coordinator, const CallContext& context,
                Stream& stream)
      : coordinator_(coordinator),
        context_(context),
        stream_(stream),
        // Enough for a request to be waiting whenever a worker comes free.
        max_helpers_(2 * coordinator.parallelism() + 1) {}

  // Returns when the client has sent its last request and each has its answer.
  void Run() {
    Serve();
    // The end of the requests has been read, so no helper starts another.
    for (std::thread& helper : helpers_) helper.join();
  }

 private:
  void Serve() {
    while (true) {
      v1::CompileStreamRequest request;
      if (!Read(request)) return;
      const v1::CompileStreamResponse answer = Answer(request);
      std::lock_guard lock(write_mutex_);
      // This fails only if the call is over, which the next Read finds too.
      stream_.Write(answer);
    }
  }

  bool Read(v1::CompileStreamRequest& request) {
    ++readers_;
    std::lock_guard lock(read_mutex_);
    ended_ = ended_ || !context_.Check().ok() || !stream_.Read(&request);
    if (--readers_ == 0 && !ended_ && helpers_.size() < max_helpers_) {
      helpers_.emplace_back(&StreamSession::Serve, this);
    }
    return !ended_;
  }

  v1::CompileStreamResponse Answer(
      const v1::CompileStreamRequest& request) const {
    v1::CompileStreamResponse answer;
    answer.set_id(request.id());
    absl::Status status = RefuseUnknownFields(request);
    if (status.ok()) {
      absl::StatusOr<v1::CompileResponse> response =
          coordinator_.Compile(request.request(), context_);
      if (response.ok()) {
        *answer.mutable_response() = *std::move(response);
        return answer;
      }
      status = response.status();
    }
    answer.mutable_error()->set_code(static_cast<int>(status.code()));
    answer.mutable_error()->set_message(ValidUtf8(status.message()));
    return answer;
  }

  const Coordinator& coordinator_;
  const CallContext& context_;
  Stream& stream_;
  const size_t max_helpers_;

  std::atomic<int> readers_ = 0;  // Threads that are reading or waiting to.
  std::mutex write_mutex_;
  std::mutex read_mutex_;  // Also guards what follows.
  bool ended_ = false;
  std::vector<std::thread> helpers_;
};

class CompilerService final : public v1::Compiler::Service {
 public:
  CompilerService(const Coordinator& coordinator,
                  const std::atomic<bool>& stopping)
      : coordinator_(coordinator), stopping_(stopping) {}

  grpc::Status Compile(grpc::ServerContext* context,
                       const v1::CompileRequest* request,
                       v1::CompileResponse* response) override {
    const Call call(*context, stopping_);
    return Reply(coordinator_.Compile(*request, call.context()), *response);
  }

  grpc::Status CompileStream(grpc::ServerContext* context,
                             Stream* stream) override {
    const Call call(*context, stopping_);
    StreamSession(coordinator_, call.context(), *stream).Run();
    return ToGrpc(call.context().Check());
  }

  grpc::Status ListTargets(grpc::ServerContext* context,
                           const v1::ListTargetsRequest* request,
                           v1::ListTargetsResponse* response) override {
    const Call call(*context, stopping_);
    return Reply(coordinator_.ListTargets(*request, call.context()), *response);
  }

  grpc::Status ListBuiltins(grpc::ServerContext* context,
                            const v1::ListBuiltinsRequest* request,
                            v1::ListBuiltinsResponse* response) override {
    const Call call(*context, stopping_);
    return Reply(coordinator_.ListBuiltins(*request, call.context()),
                 *response);
  }

  grpc::Status GetStatus(grpc::ServerContext* context,
                         const v1::GetStatusRequest* request,
                         v1::GetStatusResponse* response) override {
    const Call call(*context, stopping_);
    return Reply(coordinator_.GetStatus(*request, call.context()), *response);
  }

  grpc::Status ClearCache(grpc::ServerContext* context,
                          const v1::ClearCacheRequest* request,
                          v1::ClearCacheResponse* response) override {
    const Call call(*context, stopping_);
    return Reply(coordinator_.ClearCache(*request, call.context()), *response);
  }

 private:
  const Coordinator& coordinator_;
  const std::atomic<bool>& stopping_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeCompilerService(
    const Coordinator& coordinator, const std::atomic<bool>& stopping) {
  return std::make_unique<CompilerService>(coordinator, stopping);
}

}  // namespace kiln
