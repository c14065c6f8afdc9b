// What one instruction makes of scalars that are not poison.

#ifndef KILN_TESTS_GENERATOR_EVALUATOR_SCALARS_H_
#define KILN_TESTS_GENERATOR_EVALUATOR_SCALARS_H_

#include "llvm/IR/Instructions.h"
#include "tests/generator/evaluator/findings.h"
#include "tests/generator/evaluator/value.h"

namespace kiln::evaluator {

// An operation that also says whether it overflowed.
using Checked = llvm::APInt (llvm::APInt::*)(const llvm::APInt&, bool&) const;

inline llvm::APInt Bit(bool value) { return llvm::APInt(1, value); }

// One lane of the result.
Scalar Apply(const llvm::Instruction& instruction,
             llvm::ArrayRef<llvm::APInt> operands, Findings& findings);

// One step of a reduction.
Scalar Combine(const llvm::Instruction& reduction, const llvm::APInt& a,
               const llvm::APInt& b, Findings& findings);

}  // namespace kiln::evaluator

#endif  // KILN_TESTS_GENERATOR_EVALUATOR_SCALARS_H_
