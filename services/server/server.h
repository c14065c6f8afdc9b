#ifndef KILN_SERVICES_SERVER_SERVER_H_
#define KILN_SERVICES_SERVER_SERVER_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "services/base/address.h"
#include "services/coordinator/coordinator.h"
#include "services/server/access.h"
#include "services/server/metrics.h"
#include "services/server/request_log.h"
#include "services/server/transfer_guard.h"

namespace kiln {

struct ServerOptions {
  AccessOptions access;
  TransferLimits limits;
  // Either may be null, and else outlives the server.
  RequestLog* log = nullptr;
  Metrics* metrics = nullptr;
};

// A running gRPC server with kiln.v1.Compiler, health checks and reflection.
class Server {
 public:
  // Port 0 takes a free port. `coordinator` must outlive the server.
  // UNAVAILABLE if the address cannot be used, and INVALID_ARGUMENT for
  // options.
  static absl::StatusOr<std::unique_ptr<Server>> Start(
      Address address, const Coordinator& coordinator,
      const ServerOptions& options = {});

  // Stops at once, if that has not been done.
  ~Server();

  // Takes no more calls, and waits for those in flight. Once `is_impatient`,
  // which is polled, they end with UNAVAILABLE.
  void Stop(const std::function<bool()>& is_impatient);

  // What health checks answer, until Stop.
  void SetServing(bool is_serving);

  // Reads the tokens and the certificates again, as Access::Load does.
  absl::Status Reload();

  // Where clients reach it, with the real port.
  const std::string& address() const { return address_; }

 private:
  struct Parts;

  Server();

  // Null once it has stopped.
  std::unique_ptr<Parts> parts_;
  std::string address_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_SERVER_H_
