#ifndef KILN_INPUTS_SOURCE_CLANG_FINISH_H_
#define KILN_INPUTS_SOURCE_CLANG_FINISH_H_

namespace llvm {
class Module;
}

namespace kiln::source {

// The last touches to what clang has made.
void FinishModule(llvm::Module& module);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_FINISH_H_
