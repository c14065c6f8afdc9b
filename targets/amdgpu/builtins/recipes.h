// AMD's builtins that clang lowers with code of its own.

#ifndef KILN_TARGETS_AMDGPU_BUILTINS_RECIPES_H_
#define KILN_TARGETS_AMDGPU_BUILTINS_RECIPES_H_

#include "core/builtins/catalog.h"

namespace kiln::amdgpu {

inline constexpr llvm::StringLiteral kBuiltinPrefix = "__builtin_amdgcn_";

// A builtins::Catalog::RecipeFinder.
builtins::Recipe FindRecipe(const builtins::Catalog& catalog,
                            llvm::StringRef name);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_BUILTINS_RECIPES_H_
