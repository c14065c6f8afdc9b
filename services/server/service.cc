#include "services/server/service.h"

#include <string>
#include <type_traits>
#include <utility>

#include "kiln/v1/compiler.grpc.pb.h"
#include "services/base/retry_hint.h"
#include "services/server/stream_session.h"

namespace kiln {
namespace {

grpc::Status ToGrpc(const absl::Status& status, grpc::ServerContext& call) {
  if (const auto wait = RetryHintOf(status))
    call.AddTrailingMetadata(kRetryHintKey, std::to_string(wait->count()));
  return {static_cast<grpc::StatusCode>(status.code()),
          std::string(status.message())};
}

class CompilerService final : public v1::Compiler::Service {
 public:
  explicit CompilerService(const Facilities& facilities)
      : facilities_(facilities) {}

  grpc::Status Compile(grpc::ServerContext* call,
                       const v1::CompileRequest* request,
                       v1::CompileResponse* response) override {
    return Serve("Compile", &Coordinator::Compile, *call, *request, *response);
  }

  grpc::Status CompileStream(grpc::ServerContext* context,
                             kiln::CompileStream* stream) override {
    const Call call("CompileStream", *context, facilities_);
    if (!call.refusal().ok()) {
      call.Record("", CallContext::Clock::now(), call.refusal());
      return ToGrpc(call.refusal(), *context);
    }
    ServeStream(*stream, call, facilities_);
    return ToGrpc(call.context().Check(), *context);
  }

  grpc::Status ListTargets(grpc::ServerContext* call,
                           const v1::ListTargetsRequest* request,
                           v1::ListTargetsResponse* response) override {
    return Serve("ListTargets", &Coordinator::ListTargets, *call, *request,
                 *response);
  }

  grpc::Status ListBuiltins(grpc::ServerContext* call,
                            const v1::ListBuiltinsRequest* request,
                            v1::ListBuiltinsResponse* response) override {
    return Serve("ListBuiltins", &Coordinator::ListBuiltins, *call, *request,
                 *response);
  }

  grpc::Status GetStatus(grpc::ServerContext* call,
                         const v1::GetStatusRequest* request,
                         v1::GetStatusResponse* response) override {
    return Serve("GetStatus", &Coordinator::GetStatus, *call, *request,
                 *response);
  }

  grpc::Status ClearCache(grpc::ServerContext* call,
                          const v1::ClearCacheRequest* request,
                          v1::ClearCacheResponse* response) override {
    return Serve("ClearCache", &Coordinator::ClearCache, *call, *request,
                 *response);
  }

 private:
  template <typename Request, typename Response>
  grpc::Status Serve(const char* rpc,
                     absl::StatusOr<Response> (Coordinator::*method)(
                         const Request&, const CallContext&) const,
                     grpc::ServerContext& context, const Request& request,
                     Response& response) const {
    const auto start = CallContext::Clock::now();
    const Call call(rpc, context, facilities_);
    absl::Status status = call.refusal();
    if (status.ok() && !facilities_.drain.Enter()) status = ServerIsStopping();
    if (status.ok()) {
      absl::StatusOr<Response> answer =
          (facilities_.coordinator.*method)(request, call.context());
      facilities_.drain.Leave();
      status = answer.status();
      if (answer.ok()) response = *std::move(answer);
    }
    if constexpr (std::is_same_v<Request, v1::CompileRequest>) {
      call.Record("", start, status, &request,
                  status.ok() ? &response : nullptr);
    } else {
      call.Record("", start, status);
    }
    return ToGrpc(status, context);
  }

  const Facilities facilities_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeCompilerService(
    const Facilities& facilities) {
  return std::make_unique<CompilerService>(facilities);
}

}  // namespace kiln
