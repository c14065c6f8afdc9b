#ifndef KILN_INPUTS_SOURCE_CLANG_BUILT_IN_H_
#define KILN_INPUTS_SOURCE_CLANG_BUILT_IN_H_

#include <string_view>

#include "inputs/source/tree.h"

namespace kiln::source {

// clang's headers, Kiln's and libclc. Being part of this library, they are part
// of its identity. A NUL follows each.
const Tree<std::string_view>& BuiltInFiles();

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_BUILT_IN_H_
