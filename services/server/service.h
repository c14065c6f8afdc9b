#ifndef KILN_SERVICES_SERVER_SERVICE_H_
#define KILN_SERVICES_SERVER_SERVICE_H_

#include <memory>

#include "services/server/call.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace kiln {

// kiln.v1.Compiler for gRPC's synchronous server.
std::unique_ptr<grpc::Service> MakeCompilerService(
    const Facilities& facilities);

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_SERVICE_H_
