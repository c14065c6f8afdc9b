// Kiln IR's matrices on the instructions MFMA and WMMA.

#ifndef KILN_TARGETS_AMDGPU_MATRICES_H_
#define KILN_TARGETS_AMDGPU_MATRICES_H_

#include "absl/status/statusor.h"
#include "core/builtins/availability.h"
#include "core/lowering.h"

namespace kiln::amdgpu {

// These are the methods of Lowering. `generation` is 9 for gfx9, and so on.
MatrixTiling TileMatrix(const v1::MatrixType& type, unsigned generation,
                        unsigned wave_size);
absl::StatusOr<Fragment> MultiplyMatrices(Builder& b,
                                          const builtins::Chip& chip,
                                          MatrixProduct product);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_MATRICES_H_
