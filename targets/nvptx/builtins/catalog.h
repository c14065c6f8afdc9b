// NVIDIA's builtins, from clang's BuiltinsNVPTX.inc.

#ifndef KILN_TARGETS_NVPTX_BUILTINS_CATALOG_H_
#define KILN_TARGETS_NVPTX_BUILTINS_CATALOG_H_

#include <string_view>

#include "core/builtins/builtins.h"

namespace kiln::nvptx {

// `target` lowers for `architecture`, and both outlive the result.
builtins::Offer OfferBuiltins(const Lowering& target,
                              std::string_view architecture);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_BUILTINS_CATALOG_H_
