#ifndef KILN_SERVICES_LAUNCH_FARM_H_
#define KILN_SERVICES_LAUNCH_FARM_H_

#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "kiln/launch/v1/steps.pb.h"
#include "services/base/call_context.h"
#include "services/cli/endpoint_options.h"

namespace kiln {
class Servers;
}

namespace kiln::launch {

// The client of steps.proto, whose errors it has. Thread-safe.
class Farm {
 public:
  // For a caller that can do without it. Fails as Client::Create does.
  static absl::StatusOr<Farm> Connect(const EndpointOptions& options);

  // The step lacks its contents. `fill` adds them if the server asks.
  absl::StatusOr<v1::StepResult> Run(const v1::Step& step,
                                     absl::FunctionRef<void(v1::Step&)> fill,
                                     const CallContext& context) const;

  absl::StatusOr<v1::ListToolsResponse> ListTools() const;

 private:
  explicit Farm(std::shared_ptr<const Servers> servers)
      : servers_(std::move(servers)) {}

  std::shared_ptr<const Servers> servers_;
};

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_FARM_H_
