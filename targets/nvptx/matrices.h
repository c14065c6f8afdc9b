// Kiln IR's matrices on the instructions mma and ldmatrix.

#ifndef KILN_TARGETS_NVPTX_MATRICES_H_
#define KILN_TARGETS_NVPTX_MATRICES_H_

#include "absl/status/statusor.h"
#include "core/builtins/availability.h"
#include "core/lowering.h"

namespace kiln::nvptx {

// These are the methods of Lowering.
MatrixTiling TileMatrix(const v1::MatrixType& type);
Fragment LoadMatrix(Builder& b, const v1::MatrixType& type,
                    const MatrixInMemory& source);
absl::StatusOr<Fragment> MultiplyMatrices(Builder& b,
                                          const builtins::Chip& chip,
                                          MatrixProduct product);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_MATRICES_H_
