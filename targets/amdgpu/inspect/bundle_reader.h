// Reads clang's offload bundles. LLVM's own reader trusts their sizes.

#ifndef KILN_TARGETS_AMDGPU_INSPECT_BUNDLE_READER_H_
#define KILN_TARGETS_AMDGPU_INSPECT_BUNDLE_READER_H_

#include <string_view>

#include "absl/status/status.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace kiln::amdgpu {

// It lasts while it is visited.
struct BundleEntry {
  // Such as "hipv4-amdgcn-amd-amdhsa--gfx942".
  std::string_view id;
  std::string_view data;
};

bool IsBundle(std::string_view file);

// `file` may be compressed, and may be several bundles in a row, as a program's
// section .hip_fatbin is. An error, also one from `visit`, names the entry.
absl::Status ForEachBundleEntry(
    std::string_view file,
    llvm::function_ref<absl::Status(const BundleEntry&)> visit);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_INSPECT_BUNDLE_READER_H_
