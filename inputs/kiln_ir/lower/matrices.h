#ifndef KILN_INPUTS_KILN_IR_LOWER_MATRICES_H_
#define KILN_INPUTS_KILN_IR_LOWER_MATRICES_H_

#include "absl/status/statusor.h"
#include "inputs/kiln_ir/lower/context.h"
#include "kiln/v1/ir.pb.h"

namespace kiln::lower {

// Between a matrix and its runs.
Fragment UnpackMatrix(Builder& b, llvm::Value* matrix);
llvm::Value* PackMatrix(Builder& b, llvm::Type* type, Operands runs);

// Emits one of the operations from OP_MATRIX_LOAD to OP_MATRIX_MULTIPLY.
// Returns null for a store.
absl::StatusOr<llvm::Value*> EmitMatrix(const Context& c,
                                        const v1::Operation& operation,
                                        Operands x);

// A matrix of `type` with `element` everywhere.
llvm::Value* FillMatrix(const Context& c, llvm::Type* type,
                        llvm::Value* element);

// A matrix of `type`, each of whose runs `compute` makes of those of the
// matrices `x`.
llvm::Value* MapMatrices(const Context& c, llvm::Type* type, Operands x,
                         llvm::function_ref<llvm::Value*(Operands)> compute);

}  // namespace kiln::lower

#endif  // KILN_INPUTS_KILN_IR_LOWER_MATRICES_H_
