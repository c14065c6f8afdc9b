// The errata of MLIR for arithmetic that it does not convert.

#ifndef KILN_INPUTS_MLIR_ERRATA_ARITHMETIC_H_
#define KILN_INPUTS_MLIR_ERRATA_ARITHMETIC_H_

namespace mlir {
class Operation;
}  // namespace mlir

namespace kiln::mlir_input {

// mlir-integer-power: math.ipowi is not converted in a gpu.module.
void ExpandIntegerPowers(mlir::Operation* module);

// mlir-atomic-update: an atomic update that LLVM has no instruction for is not
// converted, and the loop of a generic one cannot exchange floats. The first
// makes generic ones, and the second mends their loops once they are converted.
void GeneralizeAtomicUpdates(mlir::Operation* module);
void ExchangeFloatsAsIntegers(mlir::Operation* module);

// The conversion takes only the first block of such a loop's body. For one that
// would have more, this emits an error and returns false.
bool CheckAtomicBodies(mlir::Operation* module);

}  // namespace kiln::mlir_input

#endif  // KILN_INPUTS_MLIR_ERRATA_ARITHMETIC_H_
