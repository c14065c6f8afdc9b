#ifndef KILN_SERVICES_SERVER_SERVER_H_
#define KILN_SERVICES_SERVER_SERVER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "services/base/address.h"
#include "services/base/constants.h"
#include "services/coordinator/coordinator.h"
#include "services/server/access.h"
#include "services/server/drain.h"
#include "services/server/metrics.h"
#include "services/server/request_log.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace kiln {

struct ServerOptions {
  AccessOptions access;
  uint64_t max_request_bytes = kMaxRequestBytes;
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

  // Where clients reach it, with the real port.
  const std::string& address() const { return address_; }

 private:
  explicit Server(Access access);

  const Access access_;
  Drain drain_;
  std::string address_;
  std::unique_ptr<grpc::Service> service_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_SERVER_H_
