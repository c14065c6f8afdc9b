#ifndef KILN_SERVICES_SERVER_SERVER_H_
#define KILN_SERVICES_SERVER_SERVER_H_

#include <atomic>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "services/base/address.h"
#include "services/coordinator/coordinator.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace kiln {

// A running gRPC server with kiln.v1.Compiler, health checks and reflection.
class Server {
 public:
  // Port 0 takes a free port. `coordinator` must outlive the server.
  // UNAVAILABLE if the address cannot be used.
  static absl::StatusOr<std::unique_ptr<Server>> Start(
      Address address, const Coordinator& coordinator);

  // Ends the calls in flight with UNAVAILABLE, and waits for their threads.
  ~Server();

  // Where clients reach it, with the real port.
  const std::string& address() const { return address_; }

 private:
  Server();

  std::atomic<bool> stopping_ = false;
  std::string address_;
  std::unique_ptr<grpc::Service> service_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_SERVER_H_
