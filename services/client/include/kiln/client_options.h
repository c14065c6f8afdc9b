#ifndef KILN_CLIENT_OPTIONS_H_
#define KILN_CLIENT_OPTIONS_H_

#include <stop_token>
#include <string>

#include "absl/time/time.h"

namespace kiln {

struct ClientOptions {
  // Speaks TLS. Each of the next three, paths of PEM files, implies it.
  bool tls = false;
  // Who has signed the server's certificate. Empty: one of the system's roots.
  std::string tls_ca;
  // The client's own, for a server that asks for one.
  std::string tls_cert;
  std::string tls_key;

  // A file with a bearer token, which is sent only over TLS or to this machine.
  std::string token_file;

  // How long a call is repeated while the servers are overloaded, and after one
  // that has been reached is lost. Zero: each server is tried once.
  absl::Duration overload_patience = absl::Minutes(10);
  absl::Duration outage_patience = absl::Seconds(3);

  // Says that the caller can do without the servers. One that goes silent is
  // then given up within seconds, as it is when there are several.
  bool has_fallback = false;

  // A server that has gone silent is tried last for a minute. Through this
  // folder, if it is set, that also holds for other processes.
  std::string notes_folder;
};

// Either of these also stops the work on the server.
struct CallOptions {
  // The call ends with DEADLINE_EXCEEDED at this time.
  absl::Time deadline = absl::InfiniteFuture();

  // The call ends with CANCELLED when a stop is requested.
  std::stop_token cancellation;
};

}  // namespace kiln

#endif  // KILN_CLIENT_OPTIONS_H_
