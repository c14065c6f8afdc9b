#ifndef KILN_TARGETS_NVPTX_MATH_H_
#define KILN_TARGETS_NVPTX_MATH_H_

#include "core/math_table.h"
#include "targets/nvptx/architectures.h"

namespace kiln::nvptx {

MathTable MathTableFor(const Architecture& architecture, Version ptx);

// libdevice's name for a C function.
std::string MathSymbol(std::string_view name, bool is_double,
                       bool may_approximate);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_MATH_H_
