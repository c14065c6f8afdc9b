// Reductions and scans in a warp.

#ifndef KILN_TARGETS_NVPTX_WAVE_SUMS_H_
#define KILN_TARGETS_NVPTX_WAVE_SUMS_H_

#include "core/lowering.h"

namespace kiln::nvptx {

// One redux instruction among `members`, an i32. Null if there is none for the
// operand, by what `target` has.
llvm::Value* Redux(Builder& b, const Lowering& target,
                   const WaveOperand& operand, llvm::Value* members);

// These are for all the lanes that the warp has.
llvm::Value* ReduceByShuffles(Builder& b, const WaveOperand& operand);
llvm::Value* ScanByShuffles(Builder& b, const WaveOperand& operand);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_WAVE_SUMS_H_
