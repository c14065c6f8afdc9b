// The errata of MLIR that concern the lanes of a wave. Those that return a bool
// have reported an error if it is false.

#ifndef KILN_INPUTS_MLIR_ERRATA_SUBGROUPS_H_
#define KILN_INPUTS_MLIR_ERRATA_SUBGROUPS_H_

#include "inputs/mlir/vendor.h"

namespace kiln::mlir_input {

// An i32.
mlir::Value LaneId(mlir::ImplicitLocOpBuilder& builder);
// Those of the block, as an index.
mlir::Value CountThreads(mlir::ImplicitLocOpBuilder& builder);

// mlir-subgroup-operations: for one vendor or both, MLIR does not convert
// gpu.subgroup_size, gpu.num_subgroups (llvm/llvm-project 209091),
// gpu.subgroup_broadcast (209357) and gpu.rotate.
bool ExpandMissingOperations(mlir::Operation* module, const Vendor& vendor,
                             unsigned wave_size);

// mlir-shuffle-up: upwards, gpu.shuffle reads the wrong lane or misjudges it.
// mlir-shuffle-type: it is converted for some types only.
// It also steers clear of the vendor's own `faults`.
bool MendShuffles(mlir::Operation* module, const Vendor& vendor,
                  const ShuffleFaults& faults);

}  // namespace kiln::mlir_input

#endif  // KILN_INPUTS_MLIR_ERRATA_SUBGROUPS_H_
