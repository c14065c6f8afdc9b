// Rewrites what MLIR's conversions for GPUs would make wrong code of.

#ifndef KILN_CORE_MLIR_MEND_H_
#define KILN_CORE_MLIR_MEND_H_

#include "absl/status/status.h"
#include "core/mlir/report.h"
#include "core/mlir/vendor.h"

namespace kiln::mlir_input {

// Makes a workgroup attribution of each memref.alloc and memref.alloca of
// shared memory, or refuses it. MLIR would take it from the heap or the stack.
absl::Status PlaceSharedMemory(mlir::Operation* module,
                               unsigned shared_address_space,
                               Reporter& reporter);

// MLIR gets gpu.shuffle wrong upwards, and for some vendors at a width that is
// no power of two.
void MendShuffles(mlir::Operation* module, const Vendor& vendor);

}  // namespace kiln::mlir_input

#endif  // KILN_CORE_MLIR_MEND_H_
