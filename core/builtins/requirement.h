// What an architecture needs to have a builtin, in clang's notation: names of
// features joined by "," (and) and "|" (or, which binds less), with
// parentheses. Kiln adds "!" (not) before a name.

#ifndef KILN_CORE_BUILTINS_REQUIREMENT_H_
#define KILN_CORE_BUILTINS_REQUIREMENT_H_

#include <string>
#include <string_view>

#include "llvm/ADT/STLFunctionalExtras.h"

namespace kiln::builtins {

using FeatureTest = llvm::function_ref<bool(std::string_view feature)>;

// Empty if `requirement` is met. Else the part of it that is not, in words, as
// in "a and (b or c)".
std::string Unmet(std::string_view requirement, FeatureTest has);

}  // namespace kiln::builtins

#endif  // KILN_CORE_BUILTINS_REQUIREMENT_H_
