#ifndef KILN_TARGETS_AMDGPU_DESCRIBE_H_
#define KILN_TARGETS_AMDGPU_DESCRIBE_H_

#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "kiln/v1/kernel.pb.h"

namespace kiln::amdgpu {

// Adds to `kernels` what the metadata note of the object `elf` says of them.
absl::Status Describe(std::string_view elf, std::span<v1::Kernel> kernels);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_DESCRIBE_H_
