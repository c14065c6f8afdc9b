#ifndef KILN_SERVICES_LAUNCH_SCHEDULE_H_
#define KILN_SERVICES_LAUNCH_SCHEDULE_H_

#include <cstddef>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "services/base/call_context.h"
#include "services/launch/plan.h"

namespace kiln::launch {

// Calls `run` for each step, on a thread of its own, once the earlier steps
// that make its inputs have ended. The first error is the result, and stops the
// others through the context that they are given.
absl::Status RunInOrder(
    const std::vector<Step>& steps, const CallContext& context,
    absl::FunctionRef<absl::Status(size_t, const CallContext&)> run);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_SCHEDULE_H_
