// The types of operations on matrices.

#ifndef KILN_INPUTS_KILN_IR_MATRIX_RULES_H_
#define KILN_INPUTS_KILN_IR_MATRIX_RULES_H_

#include "inputs/kiln_ir/use.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace kiln::ir {

ResultType CheckMatrixLoadOrStore(const Use& use);
ResultType CheckMatrixMultiply(const Use& use);

// For arithmetic or a conversion whose first operand is a matrix. `check` sees
// the same use on the elements.
ResultType CheckByElement(const Use& use,
                          llvm::function_ref<ResultType(const Use&)> check);

}  // namespace kiln::ir

#endif  // KILN_INPUTS_KILN_IR_MATRIX_RULES_H_
