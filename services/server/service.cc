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

template <typename Request, typename Response>
using Unary = grpc::ServerUnaryStreamer<Request, Response>;

// The unary calls are served as streams too, so that a caller is authenticated
// before its request is received and parsed.
class CompilerService final : public v1::Compiler::StreamedUnaryService {
 public:
  explicit CompilerService(const Facilities& facilities)
      : facilities_(facilities) {}

  grpc::Status StreamedCompile(
      grpc::ServerContext* call,
      Unary<v1::CompileRequest, v1::CompileResponse>* stream) override {
    return Serve("Compile", &Coordinator::Compile, *call, *stream);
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

  grpc::Status StreamedPack(
      grpc::ServerContext* call,
      Unary<v1::PackRequest, v1::PackResponse>* stream) override {
    return Serve("Pack", &Coordinator::Pack, *call, *stream);
  }

  grpc::Status StreamedInspect(
      grpc::ServerContext* call,
      Unary<v1::InspectRequest, v1::InspectResponse>* stream) override {
    return Serve("Inspect", &Coordinator::Inspect, *call, *stream);
  }

  grpc::Status StreamedListTargets(
      grpc::ServerContext* call,
      Unary<v1::ListTargetsRequest, v1::ListTargetsResponse>* stream) override {
    return Serve("ListTargets", &Coordinator::ListTargets, *call, *stream);
  }

  grpc::Status StreamedListBuiltins(
      grpc::ServerContext* call,
      Unary<v1::ListBuiltinsRequest, v1::ListBuiltinsResponse>* stream)
      override {
    return Serve("ListBuiltins", &Coordinator::ListBuiltins, *call, *stream);
  }

  grpc::Status StreamedGetStatus(
      grpc::ServerContext* call,
      Unary<v1::GetStatusRequest, v1::GetStatusResponse>* stream) override {
    return Serve("GetStatus", &Coordinator::GetStatus, *call, *stream);
  }

  grpc::Status StreamedClearCache(
      grpc::ServerContext* call,
      Unary<v1::ClearCacheRequest, v1::ClearCacheResponse>* stream) override {
    return Serve("ClearCache", &Coordinator::ClearCache, *call, *stream);
  }

 private:
  template <typename Request, typename Response>
  grpc::Status Serve(const char* rpc,
                     absl::StatusOr<Response> (Coordinator::*method)(
                         const Request&, const CallContext&) const,
                     grpc::ServerContext& context,
                     Unary<Request, Response>& stream) const {
    const auto start = CallContext::Clock::now();
    const Call call(rpc, context, facilities_);
    absl::Status status = call.refusal();
    if (status.ok() && !facilities_.drain.Enter()) status = ServerIsStopping();
    if (!status.ok()) {
      call.Record("", start, status);
      return ToGrpc(status, context);
    }
    Request request;
    // If it is too large, gRPC has told the client so.
    const absl::StatusOr<Response> response =
        stream.Read(&request)
            ? (facilities_.coordinator.*method)(request, call.context())
            : absl::InvalidArgumentError(
                  "the request is cut off, too large, nested too deeply or not "
                  "valid protobuf");
    if constexpr (std::is_same_v<Request, v1::CompileRequest>) {
      call.Record("", start, response.status(), &request,
                  response.ok() ? &*response : nullptr);
    } else {
      call.Record("", start, response.status());
    }
    if (response.ok())
      stream.Write(*response, grpc::WriteOptions().set_last_message());
    facilities_.drain.Leave();
    return ToGrpc(response.status(), context);
  }

  const Facilities facilities_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeCompilerService(
    const Facilities& facilities) {
  return std::make_unique<CompilerService>(facilities);
}

}  // namespace kiln
