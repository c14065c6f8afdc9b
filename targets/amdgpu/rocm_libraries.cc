#include "targets/amdgpu/rocm_libraries.h"

#include <system_error>

#include "core/identity.h"
#include "core/status_macros.h"
#include "core/text.h"

namespace kiln::amdgpu {
namespace {

std::string IsaLibrary(const Processor& processor) {
  return Format("oclc_isa_version_{0}",
                processor.name().substr(sizeof "gfx" - 1));
}

std::string Control(std::string_view name, bool on) {
  return Format("oclc_{0}_{1}", name, on ? "on" : "off");
}

}  // namespace

absl::StatusOr<RocmLibraries> RocmLibraries::Find(
    const std::filesystem::path& folder) {
  RocmLibraries found;
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator(folder, error)) {
    if (file.path().extension() == ".bc") {
      found.libraries_.emplace(file.path().stem(), file.path());
    }
  }
  if (!found.libraries_.contains("ocml")) {
    return absl::FailedPreconditionError(Format(
        "ROCm's device libraries are missing from {0}", folder.string()));
  }
  return found;
}

bool RocmLibraries::Supports(const Processor& processor) const {
  return libraries_.contains(IsaLibrary(processor));
}

DeviceLibraries RocmLibraries::For(const Settings& settings,
                                   const v1::CompileOptions& options) const {
  const bool exact_sqrt =
      options.sqrt_precision() == v1::PRECISION_UNSPECIFIED ||
      options.sqrt_precision() == v1::PRECISION_IEEE;
  const std::string names[] = {
      IsaLibrary(settings.id.processor),
      Format("oclc_abi_version_{0}00", settings.code_object_version),
      Control("wavefrontsize64", settings.wave_size == 64),
      Control("daz_opt", options.flush_to_zero()),
      Control("finite_only", options.fast_math()),
      Control("unsafe_math", options.fast_math()),
      Control("correctly_rounded_sqrt", exact_sqrt),
      "hip",
      "ocml",
      "ockl",
      "opencl",
  };
  DeviceLibraries chosen;
  for (const std::string& name : names) {
    // Later releases have dropped the controls that they no longer read.
    if (const auto found = libraries_.find(name); found != libraries_.end()) {
      chosen.libraries.push_back(&found->second);
    }
  }
  if (!Supports(settings.id.processor)) {
    chosen.unsupported = Format("ROCm's device libraries do not support {0}",
                                settings.id.processor.name());
  }
  return chosen;
}

absl::StatusOr<std::string> RocmLibraries::Identity() const {
  std::string identities;
  for (const auto& [name, library] : libraries_) {
    KILN_ASSIGN_OR_RETURN(const std::string identity,
                          IdentifyFile(library.path()));
    identities += Format("{0}={1} ", name, identity);
  }
  return identities;
}

}  // namespace kiln::amdgpu
