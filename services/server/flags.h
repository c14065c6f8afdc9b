#ifndef KILN_SERVICES_SERVER_FLAGS_H_
#define KILN_SERVICES_SERVER_FLAGS_H_

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/base/address.h"
#include "services/cache/cache_options.h"
#include "services/coordinator/coordinator.h"
#include "services/pool/pool_options.h"
#include "services/server/server.h"

namespace kiln {

// The command line of `kilnd`.
struct ServerFlags {
  Address listen;
  ServerOptions server;
  PoolOptions pool = {.eager = true};
  CacheOptions cache;
  CoordinatorOptions coordinator;
  std::vector<std::string> toolchains;
  std::chrono::duration<double> drain_timeout = std::chrono::seconds(30);
  bool allow_no_sandbox = false;
  std::optional<Address> metrics_listen;
  // Empty: there is no log.
  std::string log = "-";
};

// Nothing if help or the version has been printed. INVALID_ARGUMENT for a usage
// error.
absl::StatusOr<std::optional<ServerFlags>> ParseServerFlags(
    int argc, const char* const* argv);

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_FLAGS_H_
