#include "core/job.h"

#include <utility>

namespace kiln {
namespace {

void FillDefaults(v1::CompileOptions& options) {
  if (options.optimization_level() == v1::OPTIMIZATION_LEVEL_UNSPECIFIED) {
    options.set_optimization_level(v1::OPTIMIZATION_LEVEL_O3);
  }
  if (options.debug_info() == v1::DEBUG_INFO_UNSPECIFIED) {
    options.set_debug_info(v1::DEBUG_INFO_NONE);
  }
  if (!options.fast_math()) return;
  if (!options.has_flush_to_zero()) options.set_flush_to_zero(true);
  if (!options.has_fma_contraction()) options.set_fma_contraction(true);
  if (options.division_precision() == v1::PRECISION_UNSPECIFIED) {
    options.set_division_precision(v1::PRECISION_APPROXIMATE);
  }
  if (options.sqrt_precision() == v1::PRECISION_UNSPECIFIED) {
    options.set_sqrt_precision(v1::PRECISION_APPROXIMATE);
  }
}

}  // namespace

absl::StatusOr<Job> MakeJob(const v1::CompileRequest& request,
                            std::string architecture,
                            Diagnostics& diagnostics) {
  Job job{std::move(architecture), request.options()};
  FillDefaults(job.options);
  for (const int kind : request.outputs()) {
    if (!v1::ArtifactKind_IsValid(kind)) {
      return diagnostics.Error(codes::kInvalidOption, "unknown artifact kind");
    }
    job.outputs |= 1U << kind;
  }
  if (job.outputs == 0) {
    job.outputs = 1U << (job.options.relocatable() ? v1::ARTIFACT_KIND_OBJECT
                                                   : v1::ARTIFACT_KIND_BINARY);
  }
  if (job.Wants(v1::ARTIFACT_KIND_OBJECT)) job.options.set_relocatable(true);
  if (job.options.relocatable() && job.Wants(v1::ARTIFACT_KIND_BINARY)) {
    return diagnostics.Error(
        codes::kInvalidOption,
        "a relocatable compile makes an object, not a binary that a driver "
        "loads; ask for one or the other");
  }
  return job;
}

}  // namespace kiln
