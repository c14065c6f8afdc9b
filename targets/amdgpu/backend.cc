#include "targets/amdgpu/backend.h"

#include <algorithm>
#include <utility>

#include "core/codegen.h"
#include "core/kernels.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "targets/amdgpu/builtins/catalog.h"
#include "targets/amdgpu/checks.h"
#include "targets/amdgpu/describe.h"
#include "targets/amdgpu/errata/errata.h"
#include "targets/amdgpu/file_directives.h"
#include "targets/amdgpu/join.h"
#include "targets/amdgpu/linker.h"
#include "targets/amdgpu/math.h"
#include "targets/amdgpu/prelinked.h"
#include "targets/amdgpu/printf.h"
#include "targets/amdgpu/relocatable.h"
#include "targets/amdgpu/settings.h"
#include "targets/amdgpu/spin_locks.h"

namespace kiln::amdgpu {
namespace {

// With fewer, LLVM's register allocator gives up on ordinary kernels.
constexpr uint32_t kLeastRegisters = 16;

// A function's own processor and features override the code generator's, which
// would put one chip's instructions into another's code object. So the request
// replaces them, but for the features that choose a mode of the same chip.
void SetProcessor(llvm::Function& function,
                  const llvm::TargetMachine& machine) {
  constexpr llvm::StringLiteral kModes[] = {"cumode", "tgsplit",
                                            "precise-memory", "real-true16",
                                            "enable-flat-scratch"};
  std::string features = machine.getTargetFeatureString().str();
  for (const llvm::StringRef feature : llvm::split(
           function.getFnAttribute("target-features").getValueAsString(),
           ',')) {
    if (!feature.empty() && llvm::is_contained(kModes, feature.drop_front())) {
      features += "," + feature.str();
    }
  }
  function.addFnAttr("target-cpu", machine.getTargetCPU());
  function.addFnAttr("target-features", features);
}

void LimitRegisters(llvm::Function& function, uint32_t limit,
                    const llvm::TargetMachine& machine) {
  constexpr llvm::StringLiteral kAttribute = "amdgpu-num-vgpr";
  limit = std::max(limit, kLeastRegisters);
  // Where accumulators share the register file, LLVM doubles the number.
  if (machine.getMCSubtargetInfo()->checkFeatures("+gfx90a-insts")) {
    limit /= 2;
  }
  for (const uint32_t own : NumbersInAttribute(function, kAttribute)) {
    if (own != 0) limit = std::min(limit, own);
  }
  function.addFnAttr(kAttribute, std::to_string(limit));
}

class AmdgpuBackend final : public Backend {
 public:
  AmdgpuBackend(const Job& job, const Settings& settings,
                DeviceLibraries libraries, llvm::TargetMachine& machine)
      : relocatable_(job.options.relocatable()),
        is_ir_only_(!job.WantsMachineCode() &&
                    !job.Wants(v1::ARTIFACT_KIND_ASSEMBLY)),
        code_object_version_(settings.code_object_version),
        libraries_(std::move(libraries)),
        machine_(machine) {}

  llvm::TargetMachine& machine() const override { return machine_; }

  DeviceLibraries device_libraries() const override { return libraries_; }

  MathTable math() const override { return MakeMathTable(); }

  Limits limits() const override {
    return LimitsOf(*machine_.getMCSubtargetInfo());
  }

  bool CanCast(unsigned from, unsigned to) const override {
    return amdgpu::CanCast(from, to);
  }

  std::string WhyMissing(const llvm::Function& intrinsic) const override {
    return builtins::WhyMissing(DescribeChip(*machine_.getMCSubtargetInfo()),
                                intrinsic.getName(), intrinsic.getIntrinsicID(),
                                intrinsic.getFunctionType());
  }

  void CheckInstruction(const llvm::Instruction& instruction,
                        Diagnostics& diagnostics) const override {
    amdgpu::CheckInstruction(instruction, *machine_.getMCSubtargetInfo(),
                             diagnostics);
    CheckFileDirectives(instruction, diagnostics);
  }

  void CheckModule(const llvm::Module& module,
                   Diagnostics& diagnostics) const override {
    CheckInitializers(module, diagnostics);
    CheckFileDirectives(module, diagnostics);
    if (relocatable_ && !is_ir_only_) CheckRelocatable(module, diagnostics);
  }

  std::string oldest_driver() const override {
    return OldestRuntime(code_object_version_);
  }

  void ListErrata(Errata& errata) const override {
    amdgpu::ListErrata(machine_, relocatable_, errata);
  }

  void PrepareCodegen(llvm::Module& module) const override {
    TrapAtEndlessSpins(module);
  }

  absl::StatusOr<std::string> Assemble(
      std::string object, const llvm::Module&, std::span<v1::Kernel> kernels,
      Diagnostics& diagnostics) const override {
    KILN_RETURN_IF_ERROR(Describe(object, kernels));
    if (relocatable_) return object;
    return LinkCodeObject({&object, 1}, diagnostics);
  }

  // Buffered printf numbers its formats through the module.
  SplitRules split_rules(const llvm::Module& module) const override {
    static constexpr std::string_view kLibraries[] = {"__ocml_", "__ockl_"};
    const llvm::Function* printf = module.getFunction("printf");
    return {.can_join = (printf == nullptr || printf->use_empty()) &&
                        module.getNamedMetadata("llvm.printf.fmts") == nullptr,
            .settings_prefix = "__oclc_",
            .library_prefixes = kLibraries};
  }

  absl::StatusOr<std::string> Join(std::span<const std::string_view> parts,
                                   std::span<v1::Kernel> kernels,
                                   Diagnostics& diagnostics) const override {
    KILN_ASSIGN_OR_RETURN(const std::vector<std::string> objects,
                          MergeMetadata(parts));
    KILN_RETURN_IF_ERROR(Describe(objects[0], kernels));
    return LinkCodeObject(objects, diagnostics);
  }

 private:
  bool relocatable_;
  bool is_ir_only_;
  unsigned code_object_version_;
  DeviceLibraries libraries_;
  llvm::TargetMachine& machine_;
};

}  // namespace

absl::StatusOr<llvm::TargetMachine*> FindMachine(const Tools& tools,
                                                 const Job& job,
                                                 const Settings& settings) {
  KILN_ASSIGN_OR_RETURN(
      llvm::TargetMachine * machine,
      SharedTargetMachine(tools.traits.triple, settings.id.processor.name(),
                          settings.Features(),
                          std::to_string(settings.code_object_version), job));
  // The comments give each kernel's registers and occupancy.
  machine->Options.MCOptions.AsmVerbose = true;
  return machine;
}

absl::StatusOr<std::unique_ptr<Backend>> CreateBackend(
    const Tools& tools, const Job& job, llvm::Module& module,
    Diagnostics& diagnostics) {
  KILN_ASSIGN_OR_RETURN(const Settings settings,
                        Settings::Choose(job, &module, diagnostics));
  KILN_ASSIGN_OR_RETURN(llvm::TargetMachine * machine,
                        FindMachine(tools, job, settings));
  if (job.options.amdgpu().printf_kind() != v1::PRINTF_KIND_BUFFERED) {
    KILN_RETURN_IF_ERROR(LowerPrintfToHostcalls(module, diagnostics));
  } else if (job.options.codegen_only()) {
    LowerPrintfToBuffer(module);
  }
  if (job.optimization_level() == 0 || job.options.codegen_only()) {
    PrunePrelinkedLibraries(module, *machine->getMCSubtargetInfo());
  }
  module.setModuleFlag(llvm::Module::Error, "amdhsa_code_object_version",
                       settings.code_object_version * 100);
  for (llvm::Function& function : module) {
    if (function.isIntrinsic()) continue;
    SetProcessor(function, *machine);
    if (job.options.max_registers() != 0) {
      LimitRegisters(function, job.options.max_registers(), *machine);
    }
  }
  return std::make_unique<AmdgpuBackend>(
      job, settings, tools.libraries.For(settings, job.options), *machine);
}

}  // namespace kiln::amdgpu
