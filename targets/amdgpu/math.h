#ifndef KILN_TARGETS_AMDGPU_MATH_H_
#define KILN_TARGETS_AMDGPU_MATH_H_

#include "core/math_table.h"

namespace kiln::amdgpu {

MathTable MakeMathTable();

// ocml's name for a C function.
std::string MathSymbol(std::string_view name, bool is_double,
                       bool may_approximate);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_MATH_H_
