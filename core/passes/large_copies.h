#ifndef KILN_CORE_PASSES_LARGE_COPIES_H_
#define KILN_CORE_PASSES_LARGE_COPIES_H_

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln {

// Gives each large copy or fill the form of which LLVM makes a loop. Otherwise
// it writes out each access, in time that grows faster than their number.
void LoopOverLargeCopies(llvm::Module& module);

}  // namespace kiln

#endif  // KILN_CORE_PASSES_LARGE_COPIES_H_
