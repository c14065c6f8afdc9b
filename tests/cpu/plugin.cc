// A target for x86-64 processors, on which tests run kernels. It is the worked
// example of docs/plugins.md.

#include "core/plugin.h"

#include <algorithm>

#include "llvm/Support/TargetSelect.h"
#include "tests/cpu/abi.h"
#include "tests/cpu/backend.h"
#include "tests/cpu/lowering.h"

namespace kiln::cpu {
namespace {

struct Architecture {
  std::string_view name;
  unsigned wave_size;
};

constexpr Architecture kArchitectures[] = {{"cpu", 32}, {"cpu-wave64", 64}};

#define KILN_NAMES(name) ("KilnMath_" #name "_f32"), ("KilnMath_" #name "_f64"),
constexpr std::string_view kRuntimeSymbols[] = {
    "KilnReadGrid",
    "KilnLaneId",
    "KilnBarrier",
    "KilnBallot",
    "KilnShuffle",
    "KilnPrint",
    KILN_CPU_MATH(KILN_NAMES, KILN_NAMES)};
#undef KILN_NAMES

const Architecture* Find(std::string_view name) {
  const auto* found =
      std::ranges::find(kArchitectures, name, &Architecture::name);
  return found == std::end(kArchitectures) ? nullptr : found;
}

class CpuTarget final : public Target {
 public:
  const TargetTraits& traits() const override { return traits_; }

  v1::Target Describe() const override {
    v1::Target target;
    target.set_name(std::string(traits_.name));
    for (const Architecture& known : kArchitectures) {
      v1::Architecture& architecture = *target.add_architectures();
      architecture.set_name(std::string(known.name));
      architecture.set_machine_code(true);
      architecture.add_wave_sizes(known.wave_size);
    }
    return target;
  }

  // It uses no tool and no file.
  std::vector<v1::Component> Components() const override { return {}; }
  absl::StatusOr<std::string> Identity() const override { return ""; }

  absl::StatusOr<std::string> FindArchitecture(
      std::string_view name) const override {
    if (Find(name) == nullptr) return absl::NotFoundError("not a CPU");
    return std::string(name);
  }

  absl::StatusOr<std::unique_ptr<Lowering>> CreateLowering(
      const Job& job, Diagnostics&) const override {
    return cpu::CreateLowering(Find(job.architecture)->wave_size);
  }

  absl::StatusOr<std::unique_ptr<Backend>> CreateBackend(
      const Job& job, llvm::Module&, Diagnostics& diagnostics) const override {
    return cpu::CreateBackend(traits_, Find(job.architecture)->wave_size, job,
                              diagnostics);
  }

 private:
  const TargetTraits traits_ = {
      .name = "cpu",
      .vendor = "simulated",
      .triple = llvm::Triple("x86_64-unknown-linux-gnu"),
      // x86 has none. This one marks the kernels until code generation.
      .kernel_convention = llvm::CallingConv::SPIR_KERNEL,
      .intrinsic_prefix = "llvm.x86.",
      .shared_address_space = kSharedSpace,
      .runtime_symbols = kRuntimeSymbols,
      .assembler_input = llvm::CodeGenFileType::ObjectFile,
      .binary_extension = "elf",
      .assembly_extension = "s",
  };
};

absl::StatusOr<std::unique_ptr<Target>> CreateTarget(const PluginContext&) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();
  return std::make_unique<CpuTarget>();
}

}  // namespace
}  // namespace kiln::cpu

KILN_PLUGIN(kiln::cpu::CreateTarget)
