#ifndef KILN_INPUTS_SOURCE_CLANG_MEETINGS_H_
#define KILN_INPUTS_SOURCE_CLANG_MEETINGS_H_

namespace llvm {
class Module;
}

namespace kiln::source {

// In CUDA the lanes of a mask may meet at two calls, under different
// conditions. AMD runs one call after the other, so they miss each other. A
// function that has such calls is made to trap, as it returns, if that has
// happened.
//
// `module` is clang's, of CUDA for AMD. Later the masks are gone.
void TrapAtMissedMeetings(llvm::Module& module);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_MEETINGS_H_
