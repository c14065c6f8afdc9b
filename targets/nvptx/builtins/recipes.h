// NVIDIA's builtins that clang lowers with code of its own.

#ifndef KILN_TARGETS_NVPTX_BUILTINS_RECIPES_H_
#define KILN_TARGETS_NVPTX_BUILTINS_RECIPES_H_

#include "core/builtins/catalog.h"

namespace kiln::nvptx {

// Of all but a few.
inline constexpr llvm::StringLiteral kBuiltinPrefix = "__nvvm_";

// A builtins::Catalog::RecipeFinder.
builtins::Recipe FindRecipe(const builtins::Catalog& catalog,
                            llvm::StringRef name);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_BUILTINS_RECIPES_H_
