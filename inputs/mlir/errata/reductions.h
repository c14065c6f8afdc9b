// The errata of MLIR's reductions over lanes and threads. They return false
// after an error.

#ifndef KILN_INPUTS_MLIR_ERRATA_REDUCTIONS_H_
#define KILN_INPUTS_MLIR_ERRATA_REDUCTIONS_H_

#include "inputs/mlir/vendor.h"

namespace kiln::mlir_input {

// mlir-subgroup-reduce: gpu.subgroup_reduce is wrong unless all lanes of a
// whole wave run it, and is converted for only some types.
bool ExpandSubgroupReductions(mlir::Operation* module, const Vendor& vendor,
                              unsigned wave_size);

// mlir-all-reduce-uniform: gpu.all_reduce is converted only if it says
// `uniform`, also where all threads must come.
bool RequireUniformAllReductions(mlir::Operation* module);

}  // namespace kiln::mlir_input

#endif  // KILN_INPUTS_MLIR_ERRATA_REDUCTIONS_H_
