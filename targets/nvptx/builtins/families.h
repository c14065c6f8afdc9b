#ifndef KILN_TARGETS_NVPTX_BUILTINS_FAMILIES_H_
#define KILN_TARGETS_NVPTX_BUILTINS_FAMILIES_H_

#include <span>

#include "core/builtins/catalog.h"

namespace kiln::nvptx {

// What the intrinsics need for which clang has no builtin, or the wrong one.
std::span<const builtins::Family> IntrinsicFamilies();

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_BUILTINS_FAMILIES_H_
