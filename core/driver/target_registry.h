#ifndef KILN_CORE_DRIVER_TARGET_REGISTRY_H_
#define KILN_CORE_DRIVER_TARGET_REGISTRY_H_

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/diagnostics.h"
#include "core/driver/input_registry.h"
#include "core/input.h"
#include "core/target.h"
#include "kiln/worker/v1/worker.pb.h"

namespace kiln {

// The targets of the loaded plugins. Plugins are never unloaded.
class TargetRegistry {
 public:
  struct Architecture {
    const Target* target;
    std::string name;  // Canonical.
  };

  // Loads the plugin at `path`. Refuses one that was built for another
  // interface or LLVM, and a second target of one name. The assemblers are
  // those of PluginContext.
  absl::Status Load(
      const std::filesystem::path& path,
      const std::map<std::string, std::filesystem::path>& assemblers,
      const std::string& default_assembler = "");

  // Looks `name` up in either case. An unknown one is reported with the nearest
  // that is known.
  absl::StatusOr<Architecture> Find(std::string_view name,
                                    Diagnostics& diagnostics) const;

  // Valid until the next Load.
  LoadedTargets targets() const { return targets_; }

  // The targets, and the toolchain that they make with this program and
  // `inputs`.
  absl::StatusOr<worker::v1::Offer> Describe(const InputRegistry& inputs) const;

 private:
  std::vector<LoadedTarget> targets_;
  // Of each target's plugin.
  std::vector<std::string> identities_;
};

}  // namespace kiln

#endif  // KILN_CORE_DRIVER_TARGET_REGISTRY_H_
