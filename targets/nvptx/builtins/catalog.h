// NVIDIA's builtins, from clang's BuiltinsNVPTX.inc.

#ifndef KILN_TARGETS_NVPTX_BUILTINS_CATALOG_H_
#define KILN_TARGETS_NVPTX_BUILTINS_CATALOG_H_

#include "core/builtins/availability.h"
#include "targets/nvptx/architectures.h"

namespace kiln::nvptx {

builtins::Chip DescribeChip(const Architecture& architecture, Version ptx);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_BUILTINS_CATALOG_H_
