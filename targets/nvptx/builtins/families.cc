#include "targets/nvptx/builtins/families.h"

namespace kiln::nvptx {

std::span<const builtins::Family> IntrinsicFamilies() { return {}; }

}  // namespace kiln::nvptx
