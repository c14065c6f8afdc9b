#ifndef KILN_TARGETS_NVPTX_ATOMICS_H_
#define KILN_TARGETS_NVPTX_ATOMICS_H_

#include "core/lowering.h"

namespace kiln::nvptx {

// An atomic update with its ordering and scope. For an atomicrmw that it has an
// instruction for, LLVM 22 drops both, and leaves it relaxed within the device.
llvm::Value* EmitAtomic(Builder& b, const AtomicUpdate& update,
                        llvm::SyncScope::ID scope);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_ATOMICS_H_
