#ifndef KILN_SERVICES_LAUNCH_NVCC_H_
#define KILN_SERVICES_LAUNCH_NVCC_H_

#include "absl/status/statusor.h"
#include "services/frontend/child.h"
#include "services/launch/plan.h"

namespace kiln::launch {

// `answer` is that of `nvcc --dryrun`, with the call's folder as its $TMPDIR.
// `other_flags` are those of its variables and its files of options.
absl::StatusOr<Plan> ReadNvccPlan(const Call& call, const EndedChild& answer,
                                  const std::string& other_flags);

// The files of options that the call names.
Words NvccOptionsFiles(const Words& arguments);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_NVCC_H_
