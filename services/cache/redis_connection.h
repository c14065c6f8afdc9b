#ifndef KILN_SERVICES_CACHE_REDIS_CONNECTION_H_
#define KILN_SERVICES_CACHE_REDIS_CONNECTION_H_

#include <openssl/types.h>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "services/cache/redis_options.h"

struct redisContext;

namespace kiln {

// A connection of hiredis. The process has to ignore SIGPIPE. Not thread-safe.
class RedisConnection {
 public:
  using Command = absl::Span<const absl::string_view>;
  // A string, a number in decimal, or those of an array. Empty for nil.
  using Words = std::vector<std::string>;
  using Tls = std::shared_ptr<SSL_CTX>;

  // Trusts `authorities`, in PEM, or the system's if that is empty.
  static absl::StatusOr<Tls> MakeTls(const std::string& authorities);

  // Logs in to the Redis that takes writes, which the sentinels name if there
  // are any. `tls` may be null. Nothing later waits for more than `timeout`
  // without progress. INVALID_ARGUMENT for a server of a kind that will not do.
  static absl::StatusOr<RedisConnection> Open(
      const RedisAddress& address, const Tls& tls,
      std::chrono::milliseconds timeout);

  // FAILED_PRECONDITION if Redis refuses just this command. After UNAVAILABLE
  // or DEADLINE_EXCEEDED the connection is of no more use.
  absl::StatusOr<Words> Run(Command command);

 private:
  static absl::StatusOr<RedisConnection> Connect(
      const Address& host, const Tls& tls, std::chrono::milliseconds timeout);
  absl::Status StartTls(const std::string& host, const Tls& tls);
  absl::Status Authenticate(const RedisAddress& address);
  absl::StatusOr<Address> AskForPrimary(const RedisAddress& address);
  absl::Status LogIn(const RedisAddress& address);
  absl::Status Failure() const;

  std::shared_ptr<redisContext> context_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_REDIS_CONNECTION_H_
