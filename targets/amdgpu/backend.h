#ifndef KILN_TARGETS_AMDGPU_BACKEND_H_
#define KILN_TARGETS_AMDGPU_BACKEND_H_

#include <memory>

#include "absl/status/statusor.h"
#include "core/target.h"
#include "targets/amdgpu/rocm_libraries.h"
#include "targets/amdgpu/settings.h"

namespace kiln::amdgpu {

// What the target lends to a job. All of it outlives the backend.
struct Tools {
  const TargetTraits& traits;
  const RocmLibraries& libraries;
};

// Valid until the next call.
absl::StatusOr<llvm::TargetMachine*> FindMachine(const Tools& tools,
                                                 const Job& job,
                                                 const Settings& settings);

absl::StatusOr<std::unique_ptr<Backend>> CreateBackend(
    const Tools& tools, const Job& job, llvm::Module& module,
    Diagnostics& diagnostics);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_BACKEND_H_
