#ifndef KILN_TARGETS_AMDGPU_JOIN_H_
#define KILN_TARGETS_AMDGPU_JOIN_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace kiln::amdgpu {

// The objects of a module's parts, changed so that the first has one metadata
// note for all kernels and the others have none. lld would keep a note for
// each, and some releases of ROCm's loader lose kernels when they merge those.
absl::StatusOr<std::vector<std::string>> MergeMetadata(
    std::span<const std::string_view> objects);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_JOIN_H_
