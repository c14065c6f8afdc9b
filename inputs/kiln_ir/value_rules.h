// The rules of the operations that compute a value from their operands alone.

#ifndef KILN_INPUTS_KILN_IR_VALUE_RULES_H_
#define KILN_INPUTS_KILN_IR_VALUE_RULES_H_

#include "inputs/kiln_ir/use.h"

namespace kiln::ir {

ResultType CheckConstantOp(const Use& use);
ResultType CheckSelect(const Use& use);
// All operands and the result have one type.
ResultType CheckUniform(const Use& use);
ResultType CheckMultiply(const Use& use);
ResultType CheckCompare(const Use& use);

ResultType CheckConvert(const Use& use);
ResultType CheckConvertInteger(const Use& use);
ResultType CheckBitcast(const Use& use);

ResultType CheckBuild(const Use& use);
ResultType CheckExtractOrInsert(const Use& use);
ResultType CheckShuffle(const Use& use);
ResultType CheckReduce(const Use& use);

// Checks that `combine` is one that reduces, and suits the first operand.
absl::Status CheckCombinable(const Use& use);

}  // namespace kiln::ir

#endif  // KILN_INPUTS_KILN_IR_VALUE_RULES_H_
