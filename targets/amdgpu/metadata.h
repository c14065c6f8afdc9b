#ifndef KILN_TARGETS_AMDGPU_METADATA_H_
#define KILN_TARGETS_AMDGPU_METADATA_H_

#include "llvm/ADT/StringRef.h"

namespace kiln::amdgpu {

// Whether `note` is MessagePack that llvm::msgpack::Document can take: whole,
// and with only strings as keys. On other keys that class crashes.
bool IsSoundMetadata(llvm::StringRef note);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_METADATA_H_
