#ifndef KILN_TARGETS_AMDGPU_DESCRIBE_H_
#define KILN_TARGETS_AMDGPU_DESCRIBE_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "kiln/v1/kernel.pb.h"

namespace kiln::amdgpu {

struct RecordedKernel {
  v1::Kernel description;
  // The symbol of its kernel descriptor.
  std::string descriptor;
};

// What the metadata notes of an object say.
struct Metadata {
  // Such as "amdgcn-amd-amdhsa--gfx90a:xnack+". It may be empty.
  std::string target;
  std::vector<RecordedKernel> kernels;
};

// DATA_LOSS if `elf` is damaged, or has no such note.
absl::StatusOr<Metadata> ReadMetadata(std::string_view elf);

// Adds to `kernels` what the metadata note of the object `elf` says of them.
absl::Status Describe(std::string_view elf, std::span<v1::Kernel> kernels);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_DESCRIBE_H_
