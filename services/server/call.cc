#include "services/server/call.h"

#include <atomic>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "grpcpp/server_context.h"
#include "services/async/threads.h"
#include "services/base/constants.h"
#include "services/base/secrets.h"

namespace kiln {
namespace {

constexpr char kRequestIdKey[] = "x-request-id";

// Empty unless it is short, plain text.
std::string Header(const grpc::ServerContext& call, const char* key) {
  constexpr size_t kLongest = 128;
  const auto found = call.client_metadata().find(key);
  if (found == call.client_metadata().end() || found->second.size() > kLongest)
    return "";
  const std::string value(found->second.data(), found->second.size());
  return IsToken(value) ? value : "";
}

std::string NewId() {
  static const uint32_t process = std::random_device()();
  static std::atomic<uint64_t> calls = 0;
  return absl::StrCat(absl::Hex(process, absl::kZeroPad8), "-", ++calls);
}

}  // namespace

absl::Status ServerIsStopping() {
  return absl::UnavailableError("the server is stopping");
}

Task<> ReadyToRead(const absl::Cord& bytes) {
  constexpr size_t kMostQuickBytes = 256 << 10;
  if (bytes.size() > kMostQuickBytes) co_await ReadyToBlock();
}

Call::Call(const char* rpc, std::shared_ptr<Exchange> exchange,
           const Facilities& facilities)
    : rpc_(rpc),
      exchange_(std::move(exchange)),
      facilities_(facilities),
      peer_(exchange_->grpc_context().peer()) {
  grpc::ServerContext& call = exchange_->grpc_context();
  id_ = Header(call, kRequestIdKey);
  if (id_.empty()) id_ = NewId();
  call.AddTrailingMetadata(kRequestIdKey, id_);

  context_.stop = exchange_->stop_token();
  context_.tenant = facilities.access.Authenticate(call).value_or("");
  // Behind a proxy, the peer is the proxy.
  context_.client = Header(call, kClientKey);
  if (context_.client.empty()) context_.client = peer_;
}

absl::Status Call::Authorize() const {
  KILN_ASSIGN_OR_RETURN(
      const std::string tenant,
      facilities_.access.Authenticate(exchange_->grpc_context()));
  if (tenant == context_.tenant) return absl::OkStatus();
  return absl::UnavailableError("the token has been given to another tenant");
}

absl::Status Call::Explain(const absl::Status& status) const {
  if (!absl::IsCancelled(status)) return status;
  if (facilities_.drain.is_over()) return ServerIsStopping();
  // The client, whose clock started first, cancels a moment before the
  // deadline.
  constexpr std::chrono::milliseconds kMoment(20);
  return std::chrono::system_clock::now() + kMoment >=
                 exchange_->grpc_context().deadline()
             ? absl::DeadlineExceededError("the deadline has passed")
             : status;
}

Task<absl::StatusOr<v1::CompileResponse>> Call::Compile(
    absl::Cord request, std::string id_suffix,
    CallContext::Clock::time_point start) const {
  co_await ReadyToRead(request);
  const absl::StatusOr<HeldRequest> held = HeldRequest::Parse(request);
  request.Clear();
  if (!held.ok()) {
    Record(id_suffix, start, held.status());
    co_return held.status();
  }
  absl::StatusOr<v1::CompileResponse> response =
      co_await facilities_.coordinator.Compile(*held, context_);
  if (!response.ok()) response = Explain(response.status());
  Record(id_suffix, start, response.status(), &held->head,
         response.ok() ? &*response : nullptr);
  co_return response;
}

void Call::Record(absl::string_view id_suffix,
                  CallContext::Clock::time_point start,
                  const absl::Status& status, const v1::CompileRequest* request,
                  const v1::CompileResponse* response) const {
  const std::string id = absl::StrCat(id_, id_suffix);
  const RequestRecord record{id,      rpc_,
                             peer_,   context_.tenant,
                             status,  CallContext::Clock::now() - start,
                             request, response};
  if (facilities_.log != nullptr) facilities_.log->Write(record);
  if (facilities_.metrics != nullptr) facilities_.metrics->Count(record);
}

}  // namespace kiln
