#include "core/job.h"

#include <algorithm>
#include <utility>

#include "protos/defaults.h"

namespace kiln {

absl::StatusOr<Job> MakeJob(const v1::CompileRequest& request,
                            std::string architecture,
                            Diagnostics& diagnostics) {
  if (!std::ranges::all_of(request.outputs(), v1::ArtifactKind_IsValid)) {
    return diagnostics.Error(codes::kInvalidOption, "unknown artifact kind");
  }
  if (request.options().optimization_level() > 3) {
    return diagnostics.Error(codes::kInvalidOption,
                             "optimization_level has to be 0, 1, 2 or 3");
  }
  Job job{std::move(architecture), OptionsOf(request), OutputsOf(request)};
  if (job.options.relocatable() && job.WantsBinaryPerKernel()) {
    return diagnostics.Error(codes::kInvalidOption,
                             "a binary for each kernel cannot be relocatable; "
                             "ask for one or the other");
  }
  if (job.options.relocatable() && job.Wants(v1::ARTIFACT_KIND_BINARY)) {
    return diagnostics.Error(
        codes::kInvalidOption,
        "a relocatable compile makes an object, not a binary that a driver "
        "loads; ask for one or the other");
  }
  return job;
}

}  // namespace kiln
