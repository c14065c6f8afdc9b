#include "services/cache/redis_connection.h"

#include <hiredis.h>
#include <hiredis_ssl.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <cerrno>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "core/status_macros.h"

namespace kiln {
namespace {

std::string TextOf(const redisReply& reply) {
  if (reply.type == REDIS_REPLY_INTEGER) return absl::StrCat(reply.integer);
  return reply.str == nullptr ? "" : std::string(reply.str, reply.len);
}

absl::Status Refusal(const std::string& text) {
  // As the former primary says after a failover.
  if (absl::StrContains(text, "READONLY"))
    return absl::UnavailableError("it is a replica, and takes no writes");
  if (text.starts_with("NOAUTH"))
    return absl::UnavailableError("it wants a password (NOAUTH)");
  return {text.starts_with("LOADING") || text.starts_with("MASTERDOWN")
              ? absl::StatusCode::kUnavailable
              : absl::StatusCode::kFailedPrecondition,
          text.substr(0, 200)};
}

// Redis's own words are dropped, since they may quote a password.
absl::Status Reworded(const absl::Status& status, absl::string_view refusal) {
  return absl::IsFailedPrecondition(status) ? absl::UnavailableError(refusal)
                                            : status;
}

}  // namespace

absl::StatusOr<RedisConnection::Tls> RedisConnection::MakeTls(
    const std::string& authorities) {
  Tls context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  if (context == nullptr) return absl::InternalError("cannot set TLS up");
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  if (authorities.empty()) SSL_CTX_set_default_verify_paths(context.get());
  const std::shared_ptr<BIO> pem(
      BIO_new_mem_buf(authorities.data(), static_cast<int>(authorities.size())),
      BIO_free);
  while (X509* each = PEM_read_bio_X509(pem.get(), nullptr, nullptr, nullptr)) {
    X509_STORE_add_cert(SSL_CTX_get_cert_store(context.get()), each);
    X509_free(each);
  }
  ERR_clear_error();
  return context;
}

absl::StatusOr<RedisConnection> RedisConnection::Open(
    const RedisAddress& address, const Tls& tls,
    std::chrono::milliseconds timeout) {
  const auto open = [&](Address host) -> absl::StatusOr<RedisConnection> {
    KILN_ASSIGN_OR_RETURN(RedisConnection redis, Connect(host, tls, timeout));
    if (!address.primary.empty()) {
      KILN_ASSIGN_OR_RETURN(host, redis.AskForPrimary(address));
      KILN_ASSIGN_OR_RETURN(redis, Connect(host, tls, timeout));
    }
    KILN_RETURN_IF_ERROR(redis.LogIn(address));
    return redis;
  };
  absl::StatusOr<RedisConnection> redis;
  for (const Address& host : address.hosts) {
    if (!redis.ok()) redis = open(host);
  }
  return redis;
}

absl::StatusOr<RedisConnection> RedisConnection::Connect(
    const Address& host, const Tls& tls, std::chrono::milliseconds timeout) {
  const timeval limit = absl::ToTimeval(absl::FromChrono(timeout));
  redisOptions options = {.connect_timeout = &limit, .command_timeout = &limit};
  REDIS_OPTIONS_SET_TCP(&options, host.host.c_str(), host.port);
  options.options = REDIS_OPT_PREFER_IP_UNSPEC;
  RedisConnection redis;
  redis.context_.reset(redisConnectWithOptions(&options), redisFree);
  if (redis.context_ == nullptr) return absl::UnavailableError("out of memory");
  if (redis.context_->err != 0) return redis.Failure();
  // Or it would allocate an array of whatever length is claimed.
  redis.context_->reader->maxelements = 1024;
  if (tls != nullptr) KILN_RETURN_IF_ERROR(redis.StartTls(host.host, tls));
  return redis;
}

// With a context of its own making, hiredis would not check the host's name.
absl::Status RedisConnection::StartTls(const std::string& host,
                                       const Tls& tls) {
  std::unique_ptr<SSL, decltype(&SSL_free)> ssl(SSL_new(tls.get()), SSL_free);
  if (ssl == nullptr ||
      (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl.get()), host.c_str()) !=
           1 &&
       (SSL_set1_host(ssl.get(), host.c_str()) != 1 ||
        SSL_set_tlsext_host_name(ssl.get(), host.c_str()) != 1)))
    return absl::UnavailableError("cannot set TLS up");
  if (redisInitiateSSL(context_.get(), ssl.get()) == REDIS_OK) {
    std::ignore = ssl.release();
    return absl::OkStatus();
  }
  const auto verdict = SSL_get_verify_result(ssl.get());
  if (verdict == X509_V_OK) return Failure();
  return absl::UnavailableError(
      absl::StrCat("TLS: ", X509_verify_cert_error_string(verdict)));
}

absl::Status RedisConnection::Authenticate(const RedisAddress& address) {
  if (!address.user.empty()) {
    return Reworded(Run({"AUTH", address.user, address.password}).status(),
                    "it refuses the user or the password");
  }
  if (address.password.empty()) return absl::OkStatus();
  return Reworded(Run({"AUTH", address.password}).status(),
                  "it refuses the password");
}

absl::StatusOr<Address> RedisConnection::AskForPrimary(
    const RedisAddress& address) {
  // Sentinels often have no password.
  if (absl::Status status = Authenticate(address);
      !status.ok() && context_->err != 0)
    return status;
  const absl::StatusOr<Words> words =
      Run({"SENTINEL", "get-master-addr-by-name", address.primary});
  KILN_RETURN_IF_ERROR(Reworded(words.status(), "it is no sentinel"));
  Address primary;
  if (words->size() != 2 || !absl::SimpleAtoi(words->back(), &primary.port))
    return absl::UnavailableError("the sentinel knows no primary of that name");
  primary.host = words->front();
  return primary;
}

absl::Status RedisConnection::LogIn(const RedisAddress& address) {
  KILN_RETURN_IF_ERROR(Authenticate(address));
  // Every user may ask this, though a proxy may not know it.
  const absl::StatusOr<Words> hello = Run({"HELLO", "2"});
  if (!absl::IsFailedPrecondition(hello.status()))
    KILN_RETURN_IF_ERROR(hello.status());
  const auto says = [&](absl::string_view word) {
    return hello.ok() && std::ranges::count(*hello, word) != 0;
  };
  if (says("cluster")) {
    return absl::InvalidArgumentError(
        "it is a Redis Cluster, which Kiln does not support: use one Redis, "
        "with Sentinel for failover");
  }
  if (says("sentinel")) {
    return absl::InvalidArgumentError(
        "it is a sentinel: write redis+sentinel://HOST:PORT/NAME");
  }
  if (says("replica")) return Refusal("READONLY");
  if (address.database == 0) return absl::OkStatus();
  return Reworded(Run({"SELECT", absl::StrCat(address.database)}).status(),
                  "it has no such database");
}

absl::StatusOr<RedisConnection::Words> RedisConnection::Run(Command command) {
  std::vector<const char*> texts;
  std::vector<size_t> sizes;
  for (const absl::string_view word : command) {
    texts.push_back(word.data());
    sizes.push_back(word.size());
  }
  errno = 0;
  const std::unique_ptr<redisReply, decltype(&freeReplyObject)> reply(
      static_cast<redisReply*>(redisCommandArgv(context_.get(),
                                                static_cast<int>(texts.size()),
                                                texts.data(), sizes.data())),
      freeReplyObject);
  if (reply == nullptr) return Failure();
  if (reply->type == REDIS_REPLY_ERROR) return Refusal(TextOf(*reply));
  Words words;
  for (const redisReply* each : absl::MakeSpan(reply->element, reply->elements))
    words.push_back(TextOf(*each));
  if (reply->type != REDIS_REPLY_ARRAY && reply->type != REDIS_REPLY_NIL)
    words.push_back(TextOf(*reply));
  return words;
}

absl::Status RedisConnection::Failure() const {
  if (context_->err == REDIS_ERR_TIMEOUT ||
      (context_->err == REDIS_ERR_IO &&
       (errno == EAGAIN || errno == ETIMEDOUT)))
    return absl::DeadlineExceededError("no answer in time");
  return absl::UnavailableError(context_->errstr);
}

}  // namespace kiln
