// The rules of the operations on memory.

#ifndef KILN_INPUTS_KILN_IR_MEMORY_RULES_H_
#define KILN_INPUTS_KILN_IR_MEMORY_RULES_H_

#include "inputs/kiln_ir/use.h"

namespace kiln::ir {

ResultType CheckAllocate(const Use& use);
ResultType CheckElementOrField(const Use& use);
ResultType CheckLoad(const Use& use);
ResultType CheckStore(const Use& use);
// Also for the exchanges.
ResultType CheckAtomic(const Use& use);
ResultType CheckFence(const Use& use);
ResultType CheckCopy(const Use& use);

// For an op that uses no other field of `access`.
absl::Status CheckAlignmentAlone(const Use& use);

}  // namespace kiln::ir

#endif  // KILN_INPUTS_KILN_IR_MEMORY_RULES_H_
