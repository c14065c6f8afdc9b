// The target for AMD's GPUs.

#include "core/plugin.h"

#include <utility>

#include "core/identity.h"
#include "core/status_macros.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "targets/amdgpu/backend.h"
#include "targets/amdgpu/bundle.h"
#include "targets/amdgpu/inspect/inspector.h"
#include "targets/amdgpu/lowering.h"
#include "targets/amdgpu/rocm_libraries.h"
#include "targets/amdgpu/settings.h"
#include "targets/amdgpu/target_id.h"

namespace kiln::amdgpu {
namespace {

constexpr unsigned kSpacesWithAddressZero[] = {llvm::AMDGPUAS::LOCAL_ADDRESS,
                                               llvm::AMDGPUAS::PRIVATE_ADDRESS};

class AmdgpuTarget final : public Target {
 public:
  explicit AmdgpuTarget(RocmLibraries libraries)
      : libraries_(std::move(libraries)) {}

  const TargetTraits& traits() const override { return traits_; }

  v1::Target Describe() const override {
    v1::Target target;
    target.set_name(std::string(traits_.name));
    target.set_source_dialect(v1::SOURCE_DIALECT_HIP);
    for (const Processor& processor : Processor::All()) {
      v1::Architecture& architecture = *target.add_architectures();
      architecture.set_name(std::string(processor.name()));
      architecture.set_machine_code(true);
      architecture.set_device_libraries(libraries_.Supports(processor));
      for (const unsigned size : processor.wave_sizes()) {
        architecture.add_wave_sizes(size);
      }
      for (const std::string& feature : processor.target_id_features()) {
        architecture.add_target_id_features(feature);
      }
      architecture.set_oldest_driver(OldestRuntime(kDefaultCodeObjectVersion));
    }
    return target;
  }

  std::vector<v1::Component> Components() const override {
    return {MakeComponent("lld", LLVM_VERSION_STRING)};
  }

  absl::StatusOr<std::string> Identity() const override {
    return libraries_.Identity();
  }

  absl::StatusOr<std::string> FindArchitecture(
      std::string_view name) const override {
    KILN_ASSIGN_OR_RETURN(const TargetId id, TargetId::Parse(name));
    return id.ToString();
  }

  absl::StatusOr<std::unique_ptr<Lowering>> CreateLowering(
      const Job& job, Diagnostics& diagnostics) const override {
    KILN_ASSIGN_OR_RETURN(const Settings settings,
                          Settings::Choose(job, nullptr, diagnostics));
    KILN_ASSIGN_OR_RETURN(const llvm::TargetMachine* machine,
                          FindMachine({traits_, libraries_}, job, settings));
    return amdgpu::CreateLowering(*machine->getMCSubtargetInfo());
  }

  absl::StatusOr<std::unique_ptr<Backend>> CreateBackend(
      const Job& job, llvm::Module& module,
      Diagnostics& diagnostics) const override {
    return amdgpu::CreateBackend({traits_, libraries_}, job, module,
                                 diagnostics);
  }

  const Packer* packer() const override { return packer_.get(); }
  const Inspector* inspector() const override { return &GetInspector(); }

 private:
  const TargetTraits traits_ = {
      .name = "amdgpu",
      .vendor = "AMD",
      .triple = llvm::Triple("amdgcn-amd-amdhsa"),
      .kernel_convention = llvm::CallingConv::AMDGPU_KERNEL,
      .intrinsic_prefix = "llvm.amdgcn.",
      .shared_address_space = llvm::AMDGPUAS::LOCAL_ADDRESS,
      .spaces_with_address_zero = kSpacesWithAddressZero,
      .assembler_input = llvm::CodeGenFileType::ObjectFile,
      .binary_extension = "hsaco",
      .assembly_extension = "s",
      .variadic_alignment = 4,
      .inference_prefix = "amdgpu-no-",
  };
  RocmLibraries libraries_;
  const std::unique_ptr<Packer> packer_ = CreateBundlePacker();
};

absl::StatusOr<std::unique_ptr<Target>> CreateTarget(
    const PluginContext& context) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
  KILN_ASSIGN_OR_RETURN(RocmLibraries libraries,
                        RocmLibraries::Find(context.data_folder));
  return std::make_unique<AmdgpuTarget>(std::move(libraries));
}

}  // namespace
}  // namespace kiln::amdgpu

KILN_PLUGIN(kiln::amdgpu::CreateTarget)
