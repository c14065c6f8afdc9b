#include "services/server/service.h"

#include <iterator>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/base/wire.h"
#include "services/server/stream_session.h"

namespace kiln {
namespace {

using Clock = CallContext::Clock;

Task<absl::StatusOr<absl::Cord>> ReadRequest(const Call& call) {
  KILN_CO_ASSIGN_OR_RETURN(
      std::optional<absl::Cord> bytes,
      co_await call.exchange().Read(/*may_be_idle=*/false));
  if (bytes) co_return *std::move(bytes);
  // If it is too large, gRPC has told the client so.
  co_return absl::InvalidArgumentError("the request is cut off or too large");
}

template <typename Request, typename Response>
Task<absl::StatusOr<Response>> Answer(
    Coordinator::Reply<Response> (Coordinator::*method)(Request,
                                                        const CallContext&)
        const,
    const Call& call, absl::Cord bytes, Clock::time_point start) {
  co_await ReadyToRead(bytes);
  Request request;
  const absl::Status parsed =
      TakeFields(std::exchange(bytes, {}), {}, request).status();
  absl::StatusOr<Response> response;
  if (parsed.ok()) {
    response = co_await (call.facilities().coordinator.*method)(
        std::move(request), call.context());
  }
  if (!response.ok())
    response = parsed.ok() ? call.Explain(response.status()) : parsed;
  call.Record("", start, response.status());
  co_return response;
}

Task<absl::StatusOr<v1::CompileResponse>> Answer(
    decltype(&Coordinator::Compile), const Call& call, absl::Cord bytes,
    Clock::time_point start) {
  return call.Compile(std::move(bytes), "", start);
}

template <auto kMethod>
Task<> ServeUnary(const Call& call) {
  const auto start = Clock::now();
  Drain& drain = call.facilities().drain;
  const bool has_entered = drain.Enter();
  const auto leave = [&drain, has_entered] {
    if (has_entered) drain.Leave();
  };
  absl::StatusOr<absl::Cord> bytes = ServerIsStopping();
  if (has_entered) bytes = co_await ReadRequest(call);
  if (!bytes.ok()) {
    call.Record("", start, bytes.status());
    call.exchange().End(bytes.status(), nullptr, leave);
    co_return;
  }
  const auto response =
      co_await Answer(kMethod, call, *std::move(bytes), start);
  call.exchange().End(response.status(), response.ok() ? &*response : nullptr,
                      leave);
}

struct Method {
  const char* name;
  Task<> (*serve)(const Call&);
  const char* service = kCompilerService;
};

constexpr Method kMethods[] = {
    {"Compile", ServeUnary<&Coordinator::Compile>},
    {"CompileStream", ServeStream},
    {"Pack", ServeUnary<&Coordinator::Pack>},
    {"Inspect", ServeUnary<&Coordinator::Inspect>},
    {"ListTargets", ServeUnary<&Coordinator::ListTargets>},
    {"ListBuiltins", ServeUnary<&Coordinator::ListBuiltins>},
    {"GetStatus", ServeUnary<&Coordinator::GetStatus>},
    {"ClearCache", ServeUnary<&Coordinator::ClearCache>},
    {"RunStep", ServeUnary<&Coordinator::RunStep>, kStepService},
    {"ListTools", ServeUnary<&Coordinator::ListTools>, kStepService},
};

Detached Serve(const Method& method, std::shared_ptr<Exchange> exchange,
               const Facilities& facilities) {
  const Call call(method.name, std::move(exchange), facilities);
  absl::Status refusal = call.Authorize();
  refusal.Update(facilities.guard.Admit());
  if (refusal.ok()) {
    co_await method.serve(call);
  } else {
    call.Record("", Clock::now(), refusal);
    call.exchange().End(refusal);
  }
}

}  // namespace

CompilerService::CompilerService(const char* name, const Facilities& facilities)
    : facilities_(facilities) {
  for (size_t i = 0; i < std::size(kMethods); ++i) {
    if (absl::string_view(kMethods[i].service) != name) continue;
    AddMethod(new grpc::internal::RpcServiceMethod(
        paths_.emplace_back(absl::StrCat("/", name, "/", kMethods[i].name))
            .c_str(),
        grpc::internal::RpcMethod::BIDI_STREAMING, /*handler=*/nullptr));
    MarkMethodRaw(static_cast<int>(rows_.size()));
    rows_.push_back(i);
  }
}

void CompilerService::Accept(Exchanges& exchanges,
                             grpc::ServerCompletionQueue& queue) {
  for (int method = 0; method < std::ssize(rows_); ++method)
    Accept(method, exchanges, queue);
}

// Asks for the next call before it serves this one.
Detached CompilerService::Accept(int method, Exchanges& exchanges,
                                 grpc::ServerCompletionQueue& queue) {
  const Exchange::Request request = [&](grpc::ServerContext* context,
                                        Exchange::Stream* stream, void* tag) {
    RequestAsyncBidiStreaming(method, context, stream, &queue, &queue, tag);
  };
  std::shared_ptr<Exchange> exchange =
      co_await Exchange::Accept(exchanges, request);
  if (exchange == nullptr) co_return;
  Accept(method, exchanges, queue);
  Serve(kMethods[rows_[method]], std::move(exchange), facilities_);
}

}  // namespace kiln
