#ifndef KILN_TARGETS_AMDGPU_SETTINGS_H_
#define KILN_TARGETS_AMDGPU_SETTINGS_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/diagnostics.h"
#include "core/job.h"
#include "targets/amdgpu/target_id.h"

namespace llvm {
class Module;
}  // namespace llvm

namespace kiln::amdgpu {

inline constexpr unsigned kDefaultCodeObjectVersion = 6;

// What a job compiles for: from its options, else the module, else the default.
struct Settings {
  // `module` is null for one that has yet to be made.
  static absl::StatusOr<Settings> Choose(const Job& job,
                                         const llvm::Module* module,
                                         Diagnostics& diagnostics);

  // For LLVM, such as "+wavefrontsize64,-xnack".
  std::string Features() const;

  TargetId id;
  unsigned wave_size;
  unsigned code_object_version;
  bool no_true16;
};

// The oldest runtime that knows a code object version.
std::string OldestRuntime(unsigned code_object_version);

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_SETTINGS_H_
