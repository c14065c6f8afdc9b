#ifndef KILN_TARGETS_AMDGPU_BACKEND_H_
#define KILN_TARGETS_AMDGPU_BACKEND_H_

#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "core/target.h"
#include "targets/amdgpu/rocm_libraries.h"
#include "targets/amdgpu/settings.h"

namespace kiln::amdgpu {

// Code generators by their settings. Making one, with its tables, takes longer
// than a small kernel's code generation, and it keeps nothing of a job.
using MachineCache =
    std::map<std::string, std::unique_ptr<llvm::TargetMachine>>;

// What the target lends to a job. All of it outlives the backend.
struct Tools {
  const TargetTraits& traits;
  const RocmLibraries& libraries;
  MachineCache& machines;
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
