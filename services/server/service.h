#ifndef KILN_SERVICES_SERVER_SERVICE_H_
#define KILN_SERVICES_SERVER_SERVICE_H_

#include <atomic>
#include <memory>

#include "services/coordinator/coordinator.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace kiln {

// Serves kiln.v1.Compiler from `coordinator`. Once `stopping` is set, work in
// flight ends with UNAVAILABLE. Both must outlive the service.
//
// The service is synchronous: the thread that reads a request runs it. gRPC's
// callback server would add a thread hop to each call.
std::unique_ptr<grpc::Service> MakeCompilerService(
    const Coordinator& coordinator, const std::atomic<bool>& stopping);

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_SERVICE_H_
