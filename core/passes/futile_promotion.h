// LICM looks for memory that it can keep in a register through a loop. It first
// compares all addresses that the loop does not change, pair by pair, and only
// then sees that a fence forbids it. In the loop of a tiled kernel that is an
// eighth of the compile. These skip the search, which changes no code.

#ifndef KILN_CORE_PASSES_FUTILE_PROMOTION_H_
#define KILN_CORE_PASSES_FUTILE_PROMOTION_H_

#include <memory>

namespace llvm {
class Pass;
class PassInstrumentationCallbacks;
}  // namespace llvm

namespace kiln {

// For the optimizer.
void SkipFutilePromotion(llvm::PassInstrumentationCallbacks& callbacks);

// For the code generator: a pass to add right before `licm`, which has to
// outlive it.
std::unique_ptr<llvm::Pass> SkipFutilePromotion(const llvm::Pass& licm);

}  // namespace kiln

#endif  // KILN_CORE_PASSES_FUTILE_PROMOTION_H_
