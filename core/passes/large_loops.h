#ifndef KILN_CORE_PASSES_LARGE_LOOPS_H_
#define KILN_CORE_PASSES_LARGE_LOOPS_H_

namespace llvm {
class PassBuilder;
class PassInstrumentationCallbacks;
}  // namespace llvm

namespace kiln {

// Holds the optimizer back on the large loops of functions that are from source
// code. It unrolls them less, and leaves their invariants in them. For a target
// whose assembler optimizes too, and knows how many registers are left.
void RestrainOnLargeLoops(llvm::PassBuilder& builder,
                          llvm::PassInstrumentationCallbacks& callbacks);

}  // namespace kiln

#endif  // KILN_CORE_PASSES_LARGE_LOOPS_H_
