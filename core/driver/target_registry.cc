#include "core/driver/target_registry.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "core/identity.h"
#include "core/packer.h"
#include "core/plugin.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

namespace kiln {
namespace {

// The first number in `name`, to choose among equally near spellings.
int64_t NumberIn(llvm::StringRef name) {
  uint32_t number = 0;
  name = name.drop_until(llvm::isDigit);
  return name.consumeInteger(10, number) ? 0 : number;
}

std::string SuggestArchitecture(llvm::StringRef name, LoadedTargets targets) {
  name = name.split(':').first;
  std::string nearest;
  std::pair<unsigned, int64_t> least = {std::numeric_limits<unsigned>::max(),
                                        0};
  for (const auto& target : targets) {
    const v1::Target description = target->Describe();
    for (const v1::Architecture& known : description.architectures()) {
      const std::pair distance = {
          name.edit_distance(known.name()),
          std::abs(NumberIn(name) - NumberIn(known.name()))};
      if (distance >= least) continue;
      least = distance;
      nearest = known.name();
    }
  }
  // As for a product's name, which is no misspelling.
  const bool is_far =
      2 * least.first > std::max(name.size(), nearest.size()) + 1;
  return is_far ? "" : Format(" did you mean '{0}'?", nearest);
}

v1::Target DescribeWhole(const Target& target) {
  v1::Target description = target.Describe();
  const TargetTraits& traits = target.traits();
  description.set_vendor(std::string(traits.vendor));
  description.set_triple(traits.triple.str());
  description.set_binary_extension(std::string(traits.binary_extension));
  description.set_assembly_extension(std::string(traits.assembly_extension));
  description.set_object_extension(std::string(traits.object_extension));
  if (const Packer* packer = target.packer())
    description.set_container(std::string(packer->extension()));
  return description;
}

std::string Fingerprint(llvm::StringRef identities) {
  const auto hash = llvm::SHA256::hash(llvm::arrayRefFromStringRef(identities));
  return llvm::toHex(llvm::ArrayRef(hash).take_front(16), /*LowerCase=*/true);
}

}  // namespace

absl::Status TargetRegistry::Load(
    const std::filesystem::path& path,
    const std::map<std::string, std::filesystem::path>& assemblers,
    const std::string& default_assembler) {
  const auto refuse = [&](const std::string& reason) {
    return absl::FailedPreconditionError(
        Format("cannot load the plugin {0}: {1}", path.string(), reason));
  };
  // Lazy, so that a plugin of another version gets as far as saying so.
  void* library =
      dlopen(std::filesystem::absolute(path).c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) return refuse(dlerror());
  void* entry_point = dlsym(library, kPluginEntryPoint);
  if (entry_point == nullptr) {
    return refuse(Format("it does not define {0}", kPluginEntryPoint));
  }
  const PluginInfo& info =
      *reinterpret_cast<const PluginInfo* (*)()>(entry_point)();
  if (info.interface_version != kPluginInterfaceVersion) {
    return refuse(
        Format("it was built for plugin interface {0}, and this Kiln has {1}; "
               "rebuild it",
               info.interface_version, kPluginInterfaceVersion));
  }
  if (std::string_view(info.llvm_version) != LLVM_VERSION_STRING) {
    return refuse(
        Format("it was built with LLVM {0}, and this Kiln with {1}; rebuild it",
               info.llvm_version, LLVM_VERSION_STRING));
  }
  const std::filesystem::path data_folder =
      std::filesystem::absolute(path).replace_extension();
  absl::StatusOr<std::unique_ptr<Target>> target =
      info.create({data_folder, assemblers, default_assembler});
  if (!target.ok()) return refuse(std::string(target.status().message()));
  for (const auto& loaded : targets_) {
    if (loaded->traits().name == (*target)->traits().name) {
      return refuse(
          Format("the target '{0}' is loaded already", loaded->traits().name));
    }
  }
  KILN_ASSIGN_OR_RETURN(std::string identity,
                        IdentifyLoadedObject(entry_point));
  identities_.push_back(std::move(identity));
  targets_.push_back({*std::move(target), data_folder});
  return absl::OkStatus();
}

absl::StatusOr<TargetRegistry::Architecture> TargetRegistry::Find(
    std::string_view name, Diagnostics& diagnostics) const {
  constexpr size_t kLongestName = 100;
  const std::string lower =
      llvm::StringRef(name).trim().take_front(kLongestName).lower();
  for (const auto& target : targets_) {
    absl::StatusOr<std::string> found = target->FindArchitecture(lower);
    if (found.ok()) return Architecture{target.target.get(), *std::move(found)};
    if (!absl::IsNotFound(found.status())) {
      return diagnostics.Error(codes::kUnknownArchitecture,
                               std::string(found.status().message()));
    }
  }
  return diagnostics.Error(
      codes::kUnknownArchitecture,
      Format("unknown architecture '{0}';{1} `kiln targets` lists them all",
             name.substr(0, kLongestName),
             SuggestArchitecture(lower, targets_)));
}

absl::StatusOr<worker::v1::Offer> TargetRegistry::Describe(
    const InputRegistry& inputs) const {
  worker::v1::Offer offer;
  v1::ListTargetsResponse& response = *offer.mutable_listing();
  v1::Toolchain& toolchain = *response.mutable_toolchain();
  *toolchain.add_components() = MakeComponent("llvm", LLVM_VERSION_STRING);

  // It holds core and LLVM.
  KILN_ASSIGN_OR_RETURN(
      std::string program,
      IdentifyLoadedObject(reinterpret_cast<const void*>(&NumberIn)));
  std::string whole = program;
  for (const auto& [target, plugin] : llvm::zip(targets_, identities_)) {
    *response.add_targets() = DescribeWhole(*target.target);
    for (v1::Component& component : target->Components()) {
      *toolchain.add_components() = std::move(component);
    }
    KILN_ASSIGN_OR_RETURN(const std::string files, target->Identity());
    const std::string name(target->traits().name);
    whole += (*offer.mutable_fingerprints())[name] = Fingerprint(Format(
        "{0}\n{1}\n{2}\n{3}", program, inputs.Identity(name), plugin, files));
    if (const Packer* packer = target->packer()) whole += packer->Identity();
  }
  toolchain.set_fingerprint(Fingerprint(whole));
  return offer;
}

}  // namespace kiln
