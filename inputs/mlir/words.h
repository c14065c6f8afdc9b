// Lanes exchange 32 bits at a time, mostly through the vendors' intrinsics.

#ifndef KILN_INPUTS_MLIR_WORDS_H_
#define KILN_INPUTS_MLIR_WORDS_H_

#include "mlir/IR/Builders.h"

namespace kiln::mlir_input {

// Cuts `value` into i32s, and joins what `map` makes of each. Null, with an
// error, unless it is a number, a pointer or a vector of numbers.
mlir::Value MapWords(mlir::ImplicitLocOpBuilder& builder, mlir::Value value,
                     llvm::function_ref<mlir::Value(mlir::Value)> map);

mlir::Value ConstantWord(mlir::ImplicitLocOpBuilder& builder, int32_t number);

// Calls an intrinsic of LLVM that returns an integer.
mlir::Value CallIntrinsic(mlir::ImplicitLocOpBuilder& builder,
                          llvm::StringRef name, mlir::ValueRange arguments,
                          unsigned bits = 32);

}  // namespace kiln::mlir_input

#endif  // KILN_INPUTS_MLIR_WORDS_H_
