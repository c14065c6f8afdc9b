#ifndef KILN_TARGETS_AMDGPU_BUNDLE_H_
#define KILN_TARGETS_AMDGPU_BUNDLE_H_

#include <memory>

#include "core/packer.h"

namespace kiln::amdgpu {

// Writes the bytes that clang-offload-bundler writes for HIP. Its library works
// on named files, and would bring clang's driver into the worker.
std::unique_ptr<Packer> CreateBundlePacker();

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_BUNDLE_H_
