#include "services/client/servers.h"

#include <arpa/inet.h>

#include <algorithm>
#include <random>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/status_macros.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"
#include "services/base/address.h"
#include "services/base/constants.h"
#include "services/base/retry_hint.h"
#include "services/base/secrets.h"

namespace kiln {
namespace {

// In milliseconds. A compile can be silent for minutes, and so can a server
// that has vanished, so a client pings.
struct Patience {
  int to_connect;
  int between_pings;
  int for_ping;
};
constexpr Patience kWithOneServer = {5'000, 30'000, 20'000};
constexpr Patience kWithAnotherWay = {3'000, kKeepaliveMilliseconds, 4'000};

bool IsLiteral(int family, const std::string& host) {
  in6_addr parsed;
  return inet_pton(family, host.c_str(), &parsed) == 1;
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

grpc::ChannelArguments ChannelArgumentsFor(const Address& address,
                                           const Patience& patience) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY,
                      address.unix_path ? "localhost" : address.ToString());
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, !address.IsLocal());
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // A name may stand for many replicas.
  if (absl::StartsWith(GrpcTarget(address), "dns:"))
    arguments.SetLoadBalancingPolicyName("round_robin");
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  // Despite its name, this is how long one attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, patience.to_connect);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, patience.to_connect);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, patience.between_pings);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, patience.for_ping);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  return arguments;
}

bool UsesTls(const ClientOptions& options) {
  return options.tls || !options.tls_ca.empty() || !options.tls_cert.empty() ||
         !options.tls_key.empty();
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> LoadCredentials(
    const ClientOptions& options) {
  if (!UsesTls(options)) return grpc::InsecureChannelCredentials();
  grpc::SslCredentialsOptions tls;
  if (!options.tls_ca.empty()) {
    KILN_ASSIGN_OR_RETURN(tls.pem_root_certs, ReadCertificates(options.tls_ca));
  }
  if (!options.tls_cert.empty() || !options.tls_key.empty()) {
    KILN_ASSIGN_OR_RETURN(const Identity identity,
                          ReadIdentity(options.tls_cert, options.tls_key));
    tls.pem_cert_chain = identity.certificates;
    tls.pem_private_key = identity.key;
  }
  return grpc::SslCredentials(tls);
}

absl::StatusOr<std::string> LoadAuthorization(const std::string& path) {
  if (path.empty()) return "";
  KILN_ASSIGN_OR_RETURN(const std::string text, ReadSettingsFile(path));
  const absl::string_view token = absl::StripAsciiWhitespace(text);
  if (IsToken(token)) return absl::StrCat("Bearer ", token);
  return absl::InvalidArgumentError(absl::StrCat(
      path, " has to hold one token of printable ASCII, and nothing else"));
}

// What gRPC makes of a connection that breaks, or that a proxy resets.
bool IsLostConnection(const grpc::Status& status) {
  const std::string message = status.error_message();
  const grpc::StatusCode code = status.error_code();
  return code == grpc::CANCELLED ||
         ((code == grpc::INTERNAL || code == grpc::UNKNOWN) &&
          (absl::StrContains(message, "RST_STREAM") ||
           absl::StrContains(message, "Stream removed")));
}

// Rather than a refusal, which costs no time.
bool IsSilence(const grpc::Status& status) {
  const std::string message = absl::AsciiStrToLower(status.error_message());
  return status.error_code() == grpc::UNAVAILABLE &&
         (absl::StrContains(message, "keepalive") ||
          (absl::StartsWith(message, "failed to connect") &&
           (absl::StrContains(message, "timed out") ||
            absl::StrContains(message, "timeout"))));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Servers>> Servers::Create(
    absl::string_view addresses, const ClientOptions& options) {
  KILN_ASSIGN_OR_RETURN(const auto credentials, LoadCredentials(options));
  KILN_ASSIGN_OR_RETURN(const std::string authorization,
                        LoadAuthorization(options.token_file));

  auto servers = std::make_unique<Servers>();
  servers->options_ = options;
  servers->authorization_ = authorization;
  std::random_device random;
  servers->id_ = absl::StrCat(absl::Hex(random()), absl::Hex(random()));
  servers->turn_ = random();
  const Patience& patience =
      options.has_fallback || absl::StrContains(addresses, ',')
          ? kWithAnotherWay
          : kWithOneServer;
  for (const absl::string_view text : absl::StrSplit(addresses, ',')) {
    KILN_ASSIGN_OR_RETURN(const Address address,
                          Address::Parse(absl::StripAsciiWhitespace(text)));
    if (!authorization.empty() && !UsesTls(options) && !address.IsLocal()) {
      return absl::InvalidArgumentError(
          absl::StrCat("the token would travel to ", address.ToString(),
                       " unencrypted: use TLS (--tls)"));
    }
    const auto channel =
        grpc::CreateCustomChannel(GrpcTarget(address), credentials,
                                  ChannelArgumentsFor(address, patience));
    servers->servers_.push_back(
        {address.ToString(), channel, v1::Compiler::NewStub(channel),
         std::make_unique<Silence>(options.notes_folder, address.ToString())});
  }
  return servers;
}

std::vector<size_t> Servers::NextOrder() const {
  std::vector<size_t> order, silent;
  for (size_t i = 0; i < size(); ++i)
    (servers_[i].silence->is_recent() ? silent : order).push_back(i);
  if (!order.empty())
    std::ranges::rotate(
        order, order.begin() + static_cast<int>(turn_++ % order.size()));
  order.insert(order.end(), silent.begin(), silent.end());
  return order;
}

bool Servers::AreAllSilent() const {
  return std::ranges::all_of(
      servers_, [](const Server& each) { return each.silence->is_recent(); });
}

Servers::Attempt::Attempt(const Servers& servers, size_t number,
                          const CallOptions& options)
    : servers_(servers),
      server_(servers.servers_[number]),
      options_(options),
      on_stop_(options.cancellation, Cancel{context_}) {
  if (options.deadline != absl::InfiniteFuture())
    context_.set_deadline(absl::ToChronoTime(options.deadline));
  context_.AddMetadata(kClientKey, servers.id_);
  if (!servers.authorization_.empty())
    context_.AddMetadata("authorization", servers.authorization_);
}

absl::Status Servers::Attempt::Conclude(const grpc::Status& status) const {
  auto code = static_cast<absl::StatusCode>(status.error_code());
  const std::string message = status.error_message();
  if (status.ok()) server_.silence->Forget();
  if (IsSilence(status)) server_.silence->Note();
  if (absl::StartsWith(message, "failed to connect") ||
      absl::StartsWith(message, "DNS resolution failed")) {
    // Only the end of gRPC's account, such as "Connection refused", says much.
    const size_t colon = message.rfind(": ");
    const std::string cause =
        colon == std::string::npos ? "" : message.substr(colon);
    return {code, absl::StrCat("cannot connect to ", server_.address, cause,
                               absl::StrContains(cause, "refused") ||
                                       absl::StrContains(cause, "No such")
                                   ? "; is kilnd running there?"
                                   : "; is kilnd running there, and do both "
                                     "ends agree on TLS and certificates?")};
  }
  servers_.has_been_reached_ = true;
  if (IsLostConnection(status) && !options_.cancellation.stop_requested())
    code = absl::StatusCode::kUnavailable;
  if (code == absl::StatusCode::kUnavailable) {
    return {code, absl::StrCat("the server at ", server_.address,
                               " is unavailable: ", message)};
  }
  if (code != absl::StatusCode::kResourceExhausted) return {code, message};

  const auto& trailers = context_.GetServerTrailingMetadata();
  const auto hint = trailers.find(kRetryHintKey);
  uint32_t wait = 0;
  if (hint != trailers.end() &&
      absl::SimpleAtoi({hint->second.data(), hint->second.size()}, &wait)) {
    return WithRetryHint({code, message}, std::chrono::milliseconds(wait));
  }
  return {code, absl::StrContains(message, "larger than max")
                    ? absl::StrCat("the request is too large for the server's "
                                   "--max-request-size: ",
                                   message)
                    : message};
}

}  // namespace kiln
