#ifndef KILN_INPUTS_KILN_IR_LOWER_WAVE_SUMS_H_
#define KILN_INPUTS_KILN_IR_LOWER_WAVE_SUMS_H_

#include "inputs/kiln_ir/lower/context.h"
#include "kiln/v1/ir.pb.h"

namespace kiln::lower {

// Emits OP_WAVE_REDUCE or OP_WAVE_SCAN.
llvm::Value* EmitWaveSum(const Context& c, const v1::Operation& operation,
                         Operands x);

}  // namespace kiln::lower

#endif  // KILN_INPUTS_KILN_IR_LOWER_WAVE_SUMS_H_
