#ifndef KILN_TARGETS_AMDGPU_ROCM_LIBRARIES_H_
#define KILN_TARGETS_AMDGPU_ROCM_LIBRARIES_H_

#include <filesystem>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "core/device_library.h"
#include "kiln/v1/options.pb.h"
#include "targets/amdgpu/settings.h"
#include "targets/amdgpu/target_id.h"

namespace kiln::amdgpu {

// ROCm's device libraries. Their behaviour is chosen by control constants, each
// defined by one of several tiny libraries named oclc_*.
class RocmLibraries {
 public:
  static absl::StatusOr<RocmLibraries> Find(
      const std::filesystem::path& folder);

  bool Supports(const Processor& processor) const;

  DeviceLibraries For(const Settings& settings,
                      const v1::CompileOptions& options) const;

  absl::StatusOr<std::string> Identity() const;

 private:
  // By the file's name without ".bc".
  std::map<std::string, DeviceLibrary> libraries_;
};

}  // namespace kiln::amdgpu

#endif  // KILN_TARGETS_AMDGPU_ROCM_LIBRARIES_H_
