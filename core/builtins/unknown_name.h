#ifndef KILN_CORE_BUILTINS_UNKNOWN_NAME_H_
#define KILN_CORE_BUILTINS_UNKNOWN_NAME_H_

#include <string>
#include <string_view>

#include "core/builtins/catalog.h"

namespace kiln::builtins {

// The message for a `name` that is neither a builtin nor an intrinsic of the
// catalog's vendor: whose it is, or else the nearest that the vendor has.
std::string ExplainUnknownName(const Catalog& catalog,
                               std::string_view architecture,
                               llvm::StringRef name);

}  // namespace kiln::builtins

#endif  // KILN_CORE_BUILTINS_UNKNOWN_NAME_H_
