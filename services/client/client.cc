#include "services/client/client.h"

#include <arpa/inet.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"
#include "kiln/v1/compiler.grpc.pb.h"
#include "services/base/address.h"
#include "services/base/constants.h"
#include "services/client/digest_first.h"

namespace kiln {
namespace {

constexpr int kConnectTimeoutMilliseconds = 5'000;

bool IsLiteral(int family, const std::string& host) {
  in6_addr parsed;
  return inet_pton(family, host.c_str(), &parsed) == 1;
}

bool IsLocal(const Address& address) {
  return address.unix_path || address.host == "localhost" ||
         address.host == "::1" ||
         (IsLiteral(AF_INET, address.host) &&
          absl::StartsWith(address.host, "127."));
}

// With no scheme, gRPC would start its DNS resolver even for a number.
std::string GrpcTarget(const Address& address) {
  if (address.unix_path) return address.ToString();
  if (address.host == "localhost") {
    return absl::StrCat("ipv6:[::ffff:127.0.0.1]:", address.port,
                        ",[::1]:", address.port);
  }
  const char* scheme = IsLiteral(AF_INET, address.host)    ? "ipv4:"
                       : IsLiteral(AF_INET6, address.host) ? "ipv6:"
                                                           : "dns:///";
  return absl::StrCat(scheme, address.ToString());
}

grpc::ChannelArguments ChannelArgumentsFor(const Address& address) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY,
                      address.unix_path ? "localhost" : address.ToString());
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, !IsLocal(address));
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Despite its name, this is how long one attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS,
                   kConnectTimeoutMilliseconds);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS,
                   kConnectTimeoutMilliseconds);
  // A compile can be silent for minutes, and so can a server that has vanished.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMilliseconds);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return arguments;
}

// A gRPC context that obeys CallOptions.
class Call {
 public:
  explicit Call(const CallOptions& options)
      : on_stop_(options.cancellation, Cancel{context_}) {
    if (options.deadline != absl::InfiniteFuture()) {
      context_.set_deadline(absl::ToChronoTime(options.deadline));
    }
  }

  grpc::ClientContext* context() { return &context_; }

 private:
  struct Cancel {
    void operator()() const { context.TryCancel(); }
    grpc::ClientContext& context;
  };

  grpc::ClientContext context_;
  std::stop_callback<Cancel> on_stop_;
};

absl::Status FromGrpc(const grpc::Status& status, absl::string_view address) {
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  const std::string message = status.error_message();
  if (code != absl::StatusCode::kUnavailable) return {code, message};
  if (absl::StartsWith(message, "failed to connect")) {
    // Only the end of gRPC's account, such as "Connection refused", says much.
    const size_t colon = message.rfind(": ");
    return {code, absl::StrCat(
                      "cannot connect to ", address,
                      colon == std::string::npos ? "" : message.substr(colon),
                      "; is kilnd running there?")};
  }
  return {code, absl::StrCat("the server at ", address,
                             " is unavailable: ", message)};
}

absl::StatusOr<v1::CompileResponse> TakeAnswer(
    v1::CompileStreamResponse& answer) {
  if (answer.has_response()) return std::move(*answer.mutable_response());
  if (answer.error().code() == 0) {
    return absl::InternalError("the server's answer is empty");
  }
  return absl::Status(static_cast<absl::StatusCode>(answer.error().code()),
                      answer.error().message());
}

// Writes each request, and again with its content where the server asks for
// that.
class StreamWriter {
 public:
  using Stream = grpc::ClientReaderWriter<v1::CompileStreamRequest,
                                          v1::CompileStreamResponse>;

  StreamWriter(absl::Span<const v1::CompileRequest> requests, Stream& stream)
      : requests_(requests),
        stream_(stream),
        thread_([this](const std::stop_token& stop) { Run(stop); }) {}

  void SendContent(size_t index) {
    std::lock_guard lock(mutex_);
    wanted_.push_back(index);
    changed_.notify_one();
  }

 private:
  // Until the writer is destroyed.
  void Run(const std::stop_token& stop) {
    for (size_t next = 0;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, stop, [&] {
        return !wanted_.empty() || next < requests_.size();
      });
      if (stop.stop_requested()) break;
      const bool is_first = wanted_.empty();
      const size_t index = is_first ? next++ : wanted_.front();
      if (!is_first) wanted_.pop_front();
      lock.unlock();
      const auto abridged =
          is_first ? WithDigests(requests_[index]) : std::nullopt;
      if (!Write(index, abridged ? *abridged : requests_[index])) return;
    }
    stream_.WritesDone();
  }

  bool Write(size_t index, const v1::CompileRequest& request) {
    v1::CompileStreamRequest message;
    message.set_id(index);
    // Lent and only read, since a copy would copy every module.
    message.unsafe_arena_set_allocated_request(
        const_cast<v1::CompileRequest*>(&request));
    const bool written = stream_.Write(message);
    message.unsafe_arena_release_request();
    return written;
  }

  const absl::Span<const v1::CompileRequest> requests_;
  Stream& stream_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<size_t> wanted_;  // Guarded by mutex_.
  std::jthread thread_;
};

}  // namespace

struct Client::Impl {
  template <typename Request, typename Response>
  absl::StatusOr<Response> Unary(
      grpc::Status (v1::Compiler::Stub::*method)(grpc::ClientContext*,
                                                 const Request&, Response*),
      const Request& request, const CallOptions& options) const {
    Call call(options);
    Response response;
    const grpc::Status status =
        (*stub.*method)(call.context(), request, &response);
    if (!status.ok()) return FromGrpc(status, address);
    return response;
  }

  std::string address;
  std::unique_ptr<v1::Compiler::Stub> stub;
};

Client::Client(std::shared_ptr<const Impl> impl) : impl_(std::move(impl)) {}

absl::StatusOr<Client> Client::Create(absl::string_view address) {
  const absl::StatusOr<Address> parsed = Address::Parse(address);
  if (!parsed.ok()) return parsed.status();
  auto impl = std::make_shared<Impl>();
  impl->address = parsed->ToString();
  impl->stub = v1::Compiler::NewStub(grpc::CreateCustomChannel(
      GrpcTarget(*parsed), grpc::InsecureChannelCredentials(),
      ChannelArgumentsFor(*parsed)));
  return Client(std::move(impl));
}

absl::StatusOr<v1::CompileResponse> Client::Compile(
    const v1::CompileRequest& request, const CallOptions& options) const {
  if (const std::optional<v1::CompileRequest> abridged = WithDigests(request)) {
    auto response =
        impl_->Unary(&v1::Compiler::Stub::Compile, *abridged, options);
    if (!response.ok() || response->missing_digests().empty()) return response;
  }
  return impl_->Unary(&v1::Compiler::Stub::Compile, request, options);
}

void Client::CompileMany(absl::Span<const v1::CompileRequest> requests,
                         AnswerCallback on_answer,
                         const CallOptions& options) const {
  Call call(options);
  const auto stream = impl_->stub->CompileStream(call.context());
  // The server stops reading while its answers are not being read.
  std::optional<StreamWriter> writer(std::in_place, requests, *stream);
  std::vector<bool> answered(requests.size());
  std::vector<bool> has_content(requests.size());
  v1::CompileStreamResponse answer;
  for (size_t left = requests.size(); left > 0 && stream->Read(&answer);) {
    const size_t index = answer.id();
    if (index >= requests.size() || answered[index]) continue;
    if (!answer.response().missing_digests().empty() && !has_content[index]) {
      has_content[index] = true;
      writer->SendContent(index);
      continue;
    }
    answered[index] = true;
    --left;
    on_answer(index, TakeAnswer(answer));
  }
  writer.reset();

  absl::Status status = FromGrpc(stream->Finish(), impl_->address);
  status.Update(
      absl::InternalError("the server ended the stream without an answer"));
  for (size_t i = 0; i < requests.size(); ++i) {
    if (!answered[i]) on_answer(i, status);
  }
}

absl::StatusOr<v1::ListTargetsResponse> Client::ListTargets(
    const CallOptions& options) const {
  return impl_->Unary(&v1::Compiler::Stub::ListTargets,
                      v1::ListTargetsRequest(), options);
}

absl::StatusOr<v1::ListBuiltinsResponse> Client::ListBuiltins(
    const v1::ListBuiltinsRequest& request, const CallOptions& options) const {
  return impl_->Unary(&v1::Compiler::Stub::ListBuiltins, request, options);
}

absl::StatusOr<v1::GetStatusResponse> Client::GetStatus(
    const CallOptions& options) const {
  return impl_->Unary(&v1::Compiler::Stub::GetStatus, v1::GetStatusRequest(),
                      options);
}

absl::Status Client::ClearCache(const CallOptions& options) const {
  return impl_
      ->Unary(&v1::Compiler::Stub::ClearCache, v1::ClearCacheRequest(), options)
      .status();
}

}  // namespace kiln
