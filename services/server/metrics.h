#ifndef KILN_SERVICES_SERVER_METRICS_H_
#define KILN_SERVICES_SERVER_METRICS_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "services/base/address.h"
#include "services/coordinator/coordinator.h"
#include "services/server/request_log.h"
#include "services/server/request_record.h"

namespace kiln {

// Serves /metrics to Prometheus. No label holds anything that a client has
// chosen: a tenant's name comes from the operator.
//
// Thread-safe.
class Metrics {
 public:
  // Port 0 takes a free port. `coordinator` and `log`, which may be null, must
  // outlive the result.
  static absl::StatusOr<std::unique_ptr<Metrics>> Start(
      const Address& address, const Coordinator& coordinator,
      const RequestLog* log);

  virtual ~Metrics() = default;

  virtual void Count(const RequestRecord& record) = 0;

  // With the real port.
  virtual std::string address() const = 0;
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_METRICS_H_
