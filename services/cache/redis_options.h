#ifndef KILN_SERVICES_CACHE_REDIS_OPTIONS_H_
#define KILN_SERVICES_CACHE_REDIS_OPTIONS_H_

#include <chrono>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/base/address.h"

namespace kiln {

struct RedisOptions {
  // redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DB], or
  // redis[s]+sentinel://[[USER]:PASSWORD@]HOST[:PORT][,...]/NAME[/DB].
  // Empty: there is no Redis.
  std::string url;
  std::string password_file;
  // Empty: the system's authorities.
  std::string ca_file;

  // For connecting, and for a command to make any progress.
  std::chrono::milliseconds timeout = std::chrono::seconds(1);
  // How long a lease outlasts a holder that has died.
  std::chrono::milliseconds lease = std::chrono::seconds(5);
  // How long an entry outlasts its last use.
  std::chrono::milliseconds ttl = std::chrono::hours(7 * 24);
};

// Where a Redis is, and how to log in.
struct RedisAddress {
  // Reads the files that `options` names. INVALID_ARGUMENT quotes no part of
  // the URL, since any part of a faulty one may be the password.
  static absl::StatusOr<RedisAddress> From(const RedisOptions& options);

  // A URL without user and password.
  std::string ToString() const;

  bool uses_tls = false;
  // Redis itself, or else the sentinels, which know it by the name `primary`.
  std::vector<Address> hosts;
  std::string primary;
  int database = 0;
  std::string user;
  std::string password;
  // In PEM. Empty: the system's.
  std::string authorities;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_REDIS_OPTIONS_H_
