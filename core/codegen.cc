#include "core/codegen.h"

#include <array>
#include <map>
#include <string>

#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/MC/TargetRegistry.h"

namespace kiln {
namespace {

auto& Shared() {
  static auto& machines =
      *new std::map<std::string, std::shared_ptr<llvm::TargetMachine>>;
  return machines;
}

}  // namespace

absl::StatusOr<std::unique_ptr<llvm::TargetMachine>> CreateTargetMachine(
    const llvm::Triple& triple, llvm::StringRef processor,
    llvm::StringRef features, const Job& job) {
  std::string error;
  const llvm::Target* target =
      llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) return absl::InternalError(error);

  llvm::TargetOptions options;
  options.UseInitArray = true;
  options.MCOptions.MCUseDwarfDirectory =
      llvm::MCTargetOptions::DefaultDwarfDirectory;
  // Contraction is otherwise governed by each operation's flags.
  if (job.ForbidsFma()) {
    options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
  }
  constexpr std::array kLevels = {
      llvm::CodeGenOptLevel::None, llvm::CodeGenOptLevel::Less,
      llvm::CodeGenOptLevel::Default, llvm::CodeGenOptLevel::Aggressive};
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, processor, features, options, llvm::Reloc::PIC_, std::nullopt,
      kLevels.at(job.optimization_level())));
}

absl::StatusOr<llvm::TargetMachine*> SharedTargetMachine(
    const llvm::Triple& triple, llvm::StringRef processor,
    llvm::StringRef features, llvm::StringRef variant, const Job& job) {
  constexpr size_t kMost = 16;
  const std::string key =
      Format("{0} {1} {2} {3} {4} {5}", triple.str(), processor, features,
             variant, job.optimization_level(), job.ForbidsFma());
  if (!Shared().contains(key)) {
    if (Shared().size() == kMost) Shared().clear();
    KILN_ASSIGN_OR_RETURN(
        std::unique_ptr<llvm::TargetMachine> machine,
        CreateTargetMachine(triple, processor, features, job));
    Shared()[key] = std::move(machine);
  }
  return Shared()[key].get();
}

std::shared_ptr<llvm::TargetMachine> FindShared(
    const llvm::TargetMachine& machine) {
  for (const auto& [key, shared] : Shared()) {
    if (shared.get() == &machine) return shared;
  }
  return nullptr;
}

}  // namespace kiln
