#ifndef KILN_SERVICES_SERVER_SERVICE_H_
#define KILN_SERVICES_SERVER_SERVICE_H_

#include <deque>
#include <string>

#include "grpcpp/completion_queue.h"
#include "grpcpp/impl/service_type.h"
#include "services/async/task.h"
#include "services/server/call.h"
#include "services/server/exchange.h"

namespace kiln {

// kiln.v1.Compiler, and the service for kiln-launch. gRPC takes each method for
// a stream of bytes. So a caller is authenticated before its request is
// received, and no module is parsed.
class CompilerService final : public grpc::Service {
 public:
  explicit CompilerService(const Facilities& facilities);

  // Once the server has started: takes calls until it shuts down.
  void Accept(Exchanges& exchanges, grpc::ServerCompletionQueue& queue);

 private:
  Detached Accept(int method, Exchanges& exchanges,
                  grpc::ServerCompletionQueue& queue);

  const Facilities facilities_;
  // gRPC keeps pointers to these.
  std::deque<std::string> paths_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_SERVICE_H_
