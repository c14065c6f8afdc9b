#ifndef KILN_TARGETS_AMDGPU_LINKER_H_
#define KILN_TARGETS_AMDGPU_LINKER_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "core/diagnostics.h"

namespace kiln::amdgpu {

// Links a relocatable object into a code object, with lld in this process and
// files in memory.
absl::StatusOr<std::string> LinkCodeObject(std::span<const std::string> objects,
                                           Diagnostics& diagnostics);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_LINKER_H_
