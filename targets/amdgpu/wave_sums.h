// Scans in a wave, whose last lane then has the reduction.

#ifndef KILN_TARGETS_AMDGPU_WAVE_SUMS_H_
#define KILN_TARGETS_AMDGPU_WAVE_SUMS_H_

#include "core/lowering.h"

namespace kiln::amdgpu {

// As Lowering::Scan, with DPP. `generation` is 9 for gfx9, and so on.
llvm::Value* ScanWave(Builder& b, const WaveOperand& operand,
                      unsigned generation, unsigned wave_size);

// `value` as the lane has it, whose number is the same for all lanes.
llvm::Value* ReadLane(Builder& b, llvm::Value* value, llvm::Value* lane);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_WAVE_SUMS_H_
