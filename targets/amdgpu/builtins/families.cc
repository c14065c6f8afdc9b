#include "targets/amdgpu/builtins/families.h"

namespace kiln::amdgpu {

std::span<const builtins::Family> IntrinsicFamilies() { return {}; }

}  // namespace kiln::amdgpu
