// NVVM's `hmma` intrinsics, which LLVM has as `wmma` under other names and
// types.

#ifndef KILN_TARGETS_NVPTX_NVVM_MATRIX_H_
#define KILN_TARGETS_NVPTX_NVVM_MATRIX_H_

#include "llvm/ADT/StringRef.h"

namespace llvm {
class CallInst;
}  // namespace llvm

namespace kiln::nvptx {

// `name` is what follows "hmma.". A call with other types than NVVM specifies,
// or whose layout is no constant, stays.
void TranslateMatrixCall(llvm::CallInst& call, llvm::StringRef name);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_NVVM_MATRIX_H_
