// OP_BUILTIN for a target that has a Catalog. docs/builtins.md gives the rules.

#ifndef KILN_CORE_BUILTINS_BUILTINS_H_
#define KILN_CORE_BUILTINS_BUILTINS_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/builtins/availability.h"
#include "core/lowering.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln::builtins {

// A vendor's builtins as one architecture has them.
struct Offer {
  Chip chip;
  const Lowering& target;
};

// As Lowering::CallBuiltin.
absl::StatusOr<llvm::Value*> CallBuiltin(
    const Offer& offer, Builder& b, std::string_view name, llvm::Type* result,
    llvm::ArrayRef<llvm::Value*> arguments);

// As Lowering::ListBuiltins: clang's builtins, and then the intrinsics that
// have none. `triple` tells the widths of pointers.
std::vector<v1::Builtin> ListBuiltins(const Offer& offer,
                                      std::string_view triple);

}  // namespace kiln::builtins

#endif  // KILN_CORE_BUILTINS_BUILTINS_H_
