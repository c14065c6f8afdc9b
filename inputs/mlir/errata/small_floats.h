#ifndef KILN_INPUTS_MLIR_ERRATA_SMALL_FLOATS_H_
#define KILN_INPUTS_MLIR_ERRATA_SMALL_FLOATS_H_

namespace mlir {
class Operation;
}  // namespace mlir

namespace kiln::mlir_input {

// mlir-small-floats: no operation of `arith` or `math` on floats of at most 8
// bits is converted. This computes them in f32, and converts as MLIR folds
// constants.
void ExpandSmallFloats(mlir::Operation* module);

}  // namespace kiln::mlir_input

#endif  // KILN_INPUTS_MLIR_ERRATA_SMALL_FLOATS_H_
