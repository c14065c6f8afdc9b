#ifndef KILN_SERVICES_LAUNCH_BUILD_H_
#define KILN_SERVICES_LAUNCH_BUILD_H_

#include "absl/status/statusor.h"
#include "kiln/local/v1/launch.pb.h"
#include "services/base/call_context.h"
#include "services/launch/attempt.h"
#include "services/launch/plan.h"
#include "services/launch/roots.h"

namespace kiln::launch {

struct Built {
  // With the caller's paths.
  local::v1::CallResult result;

  // Why it does not hold for other checkouts. Null if it does, with their
  // paths.
  const char* tie = nullptr;

  // Whether the module is named after the result's path.
  bool names_result = false;

  // Whether the same files would give another result later.
  bool tells_time = false;

  // Whether it has run a program that might read any variable.
  bool runs_wrapper = false;
};

// Carries out a plan, but writes none of the caller's files.
//
// If it can, it hides `roots` from the jobs and names the module after its
// place below them, so that all checkouts have the same jobs. That is not
// possible for a result that holds a root's path. Nor is it for a file that
// might meet its like in one program: one that defines nothing, outside a
// project.
absl::StatusOr<Built> Build(Plan plan, const Roots& roots,
                            const Workshop& workshop,
                            const CallContext& context);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_BUILD_H_
