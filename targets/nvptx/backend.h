#ifndef KILN_TARGETS_NVPTX_BACKEND_H_
#define KILN_TARGETS_NVPTX_BACKEND_H_

#include <memory>

#include "absl/status/statusor.h"
#include "core/device_library.h"
#include "core/target.h"
#include "targets/nvptx/architectures.h"
#include "targets/nvptx/assembler.h"

namespace kiln::nvptx {

// What the target has chosen for a job. All of it outlives the backend.
struct Tools {
  const TargetTraits& traits;
  const Architecture& architecture;
  const Assembler& assembler;
  const DeviceLibrary& libdevice;
};

// The one that the job names, else the highest that suits it.
absl::StatusOr<Version> ChoosePtxVersion(const Tools& tools, const Job& job,
                                         Diagnostics& diagnostics);

// Whether `layout` has 32-bit pointers to shared, constant and local memory.
bool HasShortPointers(const llvm::DataLayout& layout);

absl::StatusOr<std::unique_ptr<Backend>> CreateBackend(
    const Tools& tools, const Job& job, llvm::Module& module,
    Diagnostics& diagnostics);

}  // namespace kiln::nvptx

#endif  // KILN_TARGETS_NVPTX_BACKEND_H_
