#ifndef KILN_SERVICES_SERVER_SERVICE_H_
#define KILN_SERVICES_SERVER_SERVICE_H_

#include <deque>
#include <string>
#include <vector>

#include "grpcpp/completion_queue.h"
#include "grpcpp/impl/service_type.h"
#include "services/async/task.h"
#include "services/server/call.h"
#include "services/server/exchange.h"

namespace kiln {

inline constexpr char kCompilerService[] = "kiln.v1.Compiler";
inline constexpr char kStepService[] = "kiln.launch.v1.StepCompiler";

// One of those. gRPC takes each method for a stream of bytes. So a caller is
// authenticated before its request is received, and no module is parsed.
class CompilerService final : public grpc::Service {
 public:
  CompilerService(const char* name, const Facilities& facilities);

  // Once the server has started: takes calls until it shuts down.
  void Accept(Exchanges& exchanges, grpc::ServerCompletionQueue& queue);

 private:
  Detached Accept(int method, Exchanges& exchanges,
                  grpc::ServerCompletionQueue& queue);

  const Facilities facilities_;
  // gRPC keeps pointers to these.
  std::deque<std::string> paths_;
  // Of its methods, in the table of all.
  std::vector<size_t> rows_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_SERVICE_H_
