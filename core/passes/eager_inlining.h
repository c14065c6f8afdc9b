#ifndef KILN_CORE_PASSES_EAGER_INLINING_H_
#define KILN_CORE_PASSES_EAGER_INLINING_H_

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln {

// Lets the inliner take larger functions of source code than it would. Behind a
// call, pointers lose their address spaces and arrays stay on the stack.
void InlineSourceEagerly(llvm::Module& module);

}  // namespace kiln

#endif  // KILN_CORE_PASSES_EAGER_INLINING_H_
