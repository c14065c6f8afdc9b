#ifndef KILN_SERVICES_COORDINATOR_COORDINATOR_H_
#define KILN_SERVICES_COORDINATOR_COORDINATOR_H_

#include "absl/status/statusor.h"
#include "kiln/v1/compiler.pb.h"
#include "services/base/call_context.h"
#include "services/coordinator/backend.h"

namespace kiln {

// The kiln.v1.Compiler service without a transport, as both kilnd and the
// embedded command run it. The errors are those that compiler.proto lists.
//
// Thread-safe. Calls block.
class Coordinator {
 public:
  // `backend` must outlive the coordinator.
  explicit Coordinator(Backend& backend) : backend_(backend) {}

  absl::StatusOr<v1::CompileResponse> Compile(const v1::CompileRequest& request,
                                              const CallContext& context) const;

  absl::StatusOr<v1::ListTargetsResponse> ListTargets(
      const v1::ListTargetsRequest& request, const CallContext& context) const;

  absl::StatusOr<v1::ListBuiltinsResponse> ListBuiltins(
      const v1::ListBuiltinsRequest& request, const CallContext& context) const;

  // How many jobs make progress at once.
  int parallelism() const { return backend_.parallelism(); }

 private:
  absl::Status CheckFingerprint(absl::string_view required,
                                const CallContext& context) const;

  Backend& backend_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_COORDINATOR_COORDINATOR_H_
