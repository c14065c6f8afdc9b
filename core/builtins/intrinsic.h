// Calls of LLVM's intrinsics, checked against LLVM's own tables.

#ifndef KILN_CORE_BUILTINS_INTRINSIC_H_
#define KILN_CORE_BUILTINS_INTRINSIC_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/builtins/signature.h"
#include "core/lowering.h"

namespace kiln::builtins {

// As Signature::immediate.
llvm::SmallBitVector ImmediatesOf(llvm::Intrinsic::ID id,
                                  llvm::FunctionType* type);

// The one type of intrinsic `id` if it is not overloaded, else `wanted`.
// Nothing if it is overloaded, but not for that type.
std::optional<Signature> IntrinsicSignature(llvm::Intrinsic::ID id,
                                            llvm::FunctionType* wanted);

// Calls intrinsic `id`, for which IntrinsicSignature gave `signature`, unless
// LLVM's verifier refuses the `arguments`. Messages call it `callee`.
absl::StatusOr<llvm::Value*> EmitIntrinsic(
    Builder& b, std::string_view callee, llvm::Intrinsic::ID id,
    const Signature& signature, llvm::ArrayRef<llvm::Value*> arguments);

// The result and the parameters of intrinsic `id`, as a call has to have them.
llvm::SmallVector<Expected> ExpectOfIntrinsic(llvm::Intrinsic::ID id,
                                              const llvm::Module& module,
                                              const LoweringTraits& traits);

// Checks and emits a call of intrinsic `id`, which the user spelled `name`,
// with or without the suffix for its types. An integer of the same width stands
// for a pointer into a space that Kiln IR lacks.
absl::StatusOr<llvm::Value*> CallIntrinsic(
    Builder& b, const LoweringTraits& traits, std::string_view name,
    llvm::Intrinsic::ID id, llvm::Type* result,
    llvm::ArrayRef<llvm::Value*> arguments);

// The type of a function that takes `arguments`.
llvm::FunctionType* TypeOfCall(llvm::Type* result,
                               llvm::ArrayRef<llvm::Value*> arguments);

}  // namespace kiln::builtins

#endif  // KILN_CORE_BUILTINS_INTRINSIC_H_
