#ifndef KILN_CORE_OPTIMIZE_H_
#define KILN_CORE_OPTIMIZE_H_

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace kiln {

// Runs the passes of `opt -O<level>`, with the target's own among them.
void Optimize(llvm::Module& module, llvm::TargetMachine& machine, int level);

}  // namespace kiln

#endif  // KILN_CORE_OPTIMIZE_H_
