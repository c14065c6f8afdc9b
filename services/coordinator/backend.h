#ifndef KILN_SERVICES_COORDINATOR_BACKEND_H_
#define KILN_SERVICES_COORDINATOR_BACKEND_H_

#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "kiln/v1/compiler.pb.h"
#include "services/base/call_context.h"

namespace kiln {

// Compiles for one architecture at a time. The pool of workers is a Backend,
// and anything that stands between it and the coordinator wraps this interface.
//
// Thread-safe. Calls block, and return the context's error once it has one.
class Backend {
 public:
  virtual ~Backend() = default;

  // Compiles a valid `request` for `architecture`; the request's own list and
  // its required fingerprint are ignored. Whatever befalls the job, be it bad
  // input or a crash, is a result. An error means that it could not be run.
  virtual absl::StatusOr<v1::CompileResult> Compile(
      const v1::CompileRequest& request, absl::string_view architecture,
      const CallContext& context) = 0;

  // The targets and the toolchain, which never change. Does not block once any
  // call of Compile has returned a result.
  virtual absl::StatusOr<std::shared_ptr<const v1::ListTargetsResponse>>
  Targets(const CallContext& context) = 0;

  // INVALID_ARGUMENT if the architecture is unknown or an option does not suit
  // it, and UNAVAILABLE if the compiler fails.
  virtual absl::StatusOr<v1::ListBuiltinsResponse> ListBuiltins(
      const v1::ListBuiltinsRequest& request, const CallContext& context) = 0;

  // How many calls of Compile make progress at once.
  virtual int parallelism() const = 0;
};

}  // namespace kiln

#endif  // KILN_SERVICES_COORDINATOR_BACKEND_H_
