#ifndef KILN_SERVICES_LAUNCH_CLANG_H_
#define KILN_SERVICES_LAUNCH_CLANG_H_

#include "absl/status/statusor.h"
#include "services/frontend/child.h"
#include "services/launch/plan.h"

namespace kiln::launch {

// `answer` is that of `clang -###` or `hipcc -###`, with the call's folder as
// its $TMPDIR.
absl::StatusOr<Plan> ReadClangPlan(const Call& call, const EndedChild& answer);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_CLANG_H_
