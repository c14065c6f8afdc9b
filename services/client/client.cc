#include "kiln/client.h"

#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "core/status_macros.h"
#include "services/client/digest_first.h"
#include "services/client/retries.h"
#include "services/client/servers.h"
#include "services/client/stream.h"

namespace kiln {
namespace {

template <typename Request, typename Response>
using Method = grpc::Status (v1::Compiler::Stub::*)(grpc::ClientContext*,
                                                    const Request&, Response*);

template <typename Request, typename Response>
absl::StatusOr<Response> Call(const Servers& servers,
                              std::vector<size_t>& order,
                              Method<Request, Response> method,
                              const Request& request,
                              const CallOptions& options) {
  Response response;
  KILN_RETURN_IF_ERROR(
      CallAny(servers, order, options, [&](Servers::Attempt& attempt) {
        return (attempt.stub().*method)(attempt.context(), request, &response);
      }));
  return response;
}

template <typename Request, typename Response>
absl::StatusOr<Response> Call(const Servers& servers,
                              Method<Request, Response> method,
                              const Request& request,
                              const CallOptions& options) {
  std::vector<size_t> order = servers.NextOrder();
  return Call(servers, order, method, request, options);
}

}  // namespace

v1::CompileRequest SourceRequest(v1::Language language, absl::string_view text,
                                 absl::string_view architecture) {
  v1::CompileRequest request;
  request.mutable_module()->set_name("<source>");
  v1::Source& source = *request.mutable_module()->mutable_source();
  source.set_language(language);
  source.set_text(std::string(text));
  request.add_architectures(std::string(architecture));
  return request;
}

absl::StatusOr<Client> Client::Create(absl::string_view addresses,
                                      const ClientOptions& options) {
  KILN_ASSIGN_OR_RETURN(std::unique_ptr<Servers> servers,
                        Servers::Create(addresses, options));
  return Client(std::move(servers));
}

absl::StatusOr<v1::CompileResponse> Client::Compile(
    const v1::CompileRequest& request, const CallOptions& options) const {
  std::vector<size_t> order = servers_->NextOrder();
  if (const std::optional<v1::CompileRequest> abridged = WithDigests(request)) {
    auto response = Call(*servers_, order, &v1::Compiler::Stub::Compile,
                         *abridged, options);
    if (!response.ok() || response->missing_digests().empty()) return response;
  }
  return Call(*servers_, order, &v1::Compiler::Stub::Compile, request, options);
}

void Client::CompileMany(absl::Span<const v1::CompileRequest> requests,
                         AnswerCallback on_answer,
                         const CallOptions& options) const {
  std::vector<size_t> pending(requests.size());
  std::iota(pending.begin(), pending.end(), 0);
  Retries retries(servers_->options(), options, servers_->size());
  absl::Status status;
  for (std::vector<size_t> order = servers_->NextOrder();
       status.ok() && !pending.empty(); MoveOn(order)) {
    const size_t before = pending.size();
    Servers::Attempt attempt(*servers_, order.front(), options);
    status = RunStream(attempt, requests, pending, on_answer);
    if (pending.size() < before) retries.Reset();
    if (!pending.empty())
      status = retries.AwaitNextAttempt(status, servers_->AreWorthRetrying());
  }
  for (const size_t index : pending) on_answer(index, status);
}

absl::StatusOr<v1::PackResponse> Client::Pack(
    const v1::PackRequest& request, const CallOptions& options) const {
  return Call(*servers_, &v1::Compiler::Stub::Pack, request, options);
}

absl::StatusOr<v1::InspectResponse> Client::Inspect(
    const v1::InspectRequest& request, const CallOptions& options) const {
  return Call(*servers_, &v1::Compiler::Stub::Inspect, request, options);
}

absl::StatusOr<v1::ListTargetsResponse> Client::ListTargets(
    const CallOptions& options) const {
  return Call(*servers_, &v1::Compiler::Stub::ListTargets,
              v1::ListTargetsRequest(), options);
}

absl::StatusOr<v1::ListBuiltinsResponse> Client::ListBuiltins(
    const v1::ListBuiltinsRequest& request, const CallOptions& options) const {
  return Call(*servers_, &v1::Compiler::Stub::ListBuiltins, request, options);
}

absl::StatusOr<v1::GetStatusResponse> Client::GetStatus(
    const CallOptions& options) const {
  return Call(*servers_, &v1::Compiler::Stub::GetStatus, v1::GetStatusRequest(),
              options);
}

absl::Status Client::ClearCache(const CallOptions& options) const {
  return Call(*servers_, &v1::Compiler::Stub::ClearCache,
              v1::ClearCacheRequest(), options)
      .status();
}

bool Client::AreAllSilent() const { return servers_->AreAllSilent(); }

}  // namespace kiln
