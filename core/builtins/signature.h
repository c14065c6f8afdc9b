// The types of builtins: from clang's notation to LLVM's, and on to Kiln IR's.

#ifndef KILN_CORE_BUILTINS_SIGNATURE_H_
#define KILN_CORE_BUILTINS_SIGNATURE_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "core/lowering.h"
#include "kiln/v1/ir.pb.h"
#include "llvm/ADT/SmallBitVector.h"

namespace kiln::builtins {

struct Signature {
  llvm::FunctionType* type;
  // For each parameter, whether its operand must be a constant.
  llvm::SmallBitVector immediate;
};

// Reads a type string of clang's, such as "WUiUiUiIi". `long` has 64 bits and
// `bool` one. Optional arguments are dropped. Nothing if the string has a type
// other than a number, a vector or a pointer.
std::optional<Signature> ParseClangSignature(std::string_view text,
                                             llvm::LLVMContext& context);

// Nothing unless it is a number, a vector or a pointer that Kiln IR has.
std::optional<v1::Type> ToKilnType(llvm::Type* type,
                                   const LoweringTraits& traits);

// As "i32", "<4 x f16>", "shared pointer", "{i32, i1}" or "nothing".
std::string TypeName(llvm::Type* type, const LoweringTraits& traits);

// One position in a signature, as a call is checked against it.
struct Expected {
  // Null if several types will do.
  llvm::Type* type;
  std::string name;
};

// Compares a call of `callee` with its result, `expected[0]`, and its
// parameters, and says where they first differ.
absl::Status CheckCall(std::string_view callee,
                       llvm::ArrayRef<Expected> expected,
                       llvm::FunctionType* call, const LoweringTraits& traits);

// As "(i32, f32) -> i64", for a result and its parameters.
std::string SignatureName(llvm::ArrayRef<Expected> expected);

// The result and the parameters of `type`.
llvm::SmallVector<Expected> Expect(llvm::FunctionType* type,
                                   const LoweringTraits& traits);

absl::Status CheckImmediates(std::string_view callee,
                             const llvm::SmallBitVector& immediate,
                             llvm::ArrayRef<llvm::Value*> arguments);

}  // namespace kiln::builtins

#endif  // KILN_CORE_BUILTINS_SIGNATURE_H_
