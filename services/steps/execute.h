#ifndef KILN_SERVICES_STEPS_EXECUTE_H_
#define KILN_SERVICES_STEPS_EXECUTE_H_

#include "absl/status/statusor.h"
#include "kiln/launch/v1/steps.pb.h"
#include "services/base/call_context.h"
#include "services/frontend/child.h"
#include "services/steps/tool.h"

namespace kiln::launch {

// Runs a step that CheckStep has passed and that has its contents, in a new
// folder. `wrapper` is a command to put in front of the tool's, or empty. An
// error means that it could not be run, or was stopped.
absl::StatusOr<v1::StepResult> ExecuteStep(const v1::Step& step,
                                           const Tool& tool, Words wrapper,
                                           const CallContext& context);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_STEPS_EXECUTE_H_
