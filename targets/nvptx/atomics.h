#ifndef KILN_TARGETS_NVPTX_ATOMICS_H_
#define KILN_TARGETS_NVPTX_ATOMICS_H_

#include "core/lowering.h"
#include "targets/nvptx/architectures.h"

namespace kiln::nvptx {

// Gives the atomics of the optimized module their ordering and scope. LLVM 22
// drops both from an atomicrmw that it has an instruction for, and aborts on
// several other forms.
//
// One form stays relaxed within the device: a seq_cst atomicrmw at system scope
// in a module of clang's, which is how clang writes CUDA's atomicAdd and its
// kin.
void MendAtomics(llvm::Module& module, const Architecture& architecture,
                 Version ptx);

// An atomic update that MendAtomics cannot take for one of CUDA's, even when it
// is linked with a module of clang's.
llvm::Value* EmitAtomic(Builder& b, const AtomicUpdate& update,
                        llvm::SyncScope::ID scope);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_ATOMICS_H_
