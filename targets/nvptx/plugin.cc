// The target for NVIDIA's GPUs.

#include "core/plugin.h"

#include <map>
#include <utility>

#include "core/assembly_input.h"
#include "core/device_library.h"
#include "core/identity.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Support/TargetSelect.h"
#include "ptxas_version.h"
#include "targets/nvptx/architectures.h"
#include "targets/nvptx/assembler.h"
#include "targets/nvptx/assembler_job.h"
#include "targets/nvptx/backend.h"
#include "targets/nvptx/fatbin.h"
#include "targets/nvptx/inspect/inspector.h"
#include "targets/nvptx/lowering.h"
#include "targets/nvptx/nvvm_dialect.h"
#include "targets/nvptx/ptx_input.h"
#include "targets/nvptx/ptx_text.h"

namespace kiln::nvptx {
namespace {

constexpr std::string_view kRuntimeSymbols[] = {
    // From the driver.
    "vprintf", "malloc", "free", "__assertfail", "cudaGraphLaunch",
    "cudaGraphKernelNodeSetEnabled", "cudaGraphKernelNodeSetGridDim",
    "cudaGraphKernelNodeSetParam", "cudaGraphKernelNodeUpdatesApply",
    "cudaGraphSetConditional",
    // Replaced by the code generator.
    "__nvvm_reflect", "__nvvm_reflect_ocl"};

constexpr unsigned kSpacesWithAddressZero[] = {
    llvm::NVPTXAS::ADDRESS_SPACE_SHARED};

constexpr char kBuiltIn[] = "built-in";

// By name, the built-in one among them.
using Assemblers = std::map<std::string, std::unique_ptr<Assembler>>;

class NvptxTarget final : public Target, private AssemblyInput {
 public:
  NvptxTarget(const std::filesystem::path& data_folder, Assemblers assemblers,
              std::string default_assembler)
      : libdevice_(data_folder / "libdevice.10.bc"),
        packer_(CreateFatbinPacker(data_folder / "libnvfatbin.so.13")),
        assemblers_(std::move(assemblers)),
        default_(std::move(default_assembler)) {}

  const TargetTraits& traits() const override { return traits_; }

  v1::Target Describe() const override {
    v1::Target target;
    target.set_name(std::string(traits_.name));
    target.set_source_dialect(v1::SOURCE_DIALECT_CUDA);
    const Assembler& usual = *assemblers_.at(default_);
    for (const Architecture& known : Architectures()) {
      v1::Architecture& architecture = *target.add_architectures();
      architecture.set_name(std::string(known.name));
      architecture.set_machine_code(usual.Supports(known));
      architecture.set_device_libraries(true);
      architecture.add_wave_sizes(32);
      // Not so sm_90a or sm_100f.
      architecture.set_forward_compatible(llvm::isDigit(known.name.back()));
      if (architecture.machine_code()) {
        architecture.set_oldest_driver(DriverOfCubin(usual.release(), known));
      }
    }
    for (const auto& [name, named] : assemblers_) {
      if (name == kBuiltIn) continue;
      v1::Assembler& assembler = *target.add_assemblers();
      assembler.set_name(name);
      assembler.set_version(named->release().ToString());
      assembler.set_oldest_driver(
          DriverOfCubin(named->release(), Architectures().front()));
      assembler.set_is_default(name == default_);
      for (const Architecture& known : Architectures()) {
        if (named->Supports(known)) {
          assembler.add_architectures(std::string(known.name));
        }
      }
    }
    return target;
  }

  std::vector<v1::Component> Components() const override {
    return {MakeComponent("nvptxcompiler", KILN_PTXAS_VERSION),
            MakeComponent("libdevice", "10")};
  }

  absl::StatusOr<std::string> Identity() const override {
    KILN_ASSIGN_OR_RETURN(std::string identity,
                          IdentifyFile(libdevice_.path()));
    for (const auto& [name, assembler] : assemblers_) {
      identity += Format(" {0}={1}", name, assembler->identity());
    }
    return identity + " default=" + default_;
  }

  absl::StatusOr<std::string> FindArchitecture(
      std::string_view name) const override {
    if (nvptx::FindArchitecture(name) == nullptr)
      return absl::NotFoundError("");
    return std::string(name);
  }

  llvm::DataLayout ChooseLayout(const llvm::DataLayout& layout) const override {
    return llvm::DataLayout(traits_.triple.computeDataLayout(
        HasShortPointers(layout) ? "shortptr" : ""));
  }

  absl::StatusOr<std::unique_ptr<Lowering>> CreateLowering(
      const Job& job, Diagnostics& diagnostics) const override {
    KILN_ASSIGN_OR_RETURN(const Tools tools,
                          ChooseToolsForIr(job, diagnostics));
    KILN_ASSIGN_OR_RETURN(const Version ptx,
                          ChoosePtxVersion(tools, job, diagnostics));
    return nvptx::CreateLowering(tools.architecture, ptx);
  }

  absl::StatusOr<std::unique_ptr<Backend>> CreateBackend(
      const Job& job, llvm::Module& module,
      Diagnostics& diagnostics) const override {
    KILN_ASSIGN_OR_RETURN(const Tools tools,
                          ChooseToolsForIr(job, diagnostics));
    return nvptx::CreateBackend(tools, job, module, diagnostics);
  }

  const AssemblyInput* assembly_input() const override { return this; }
  const Packer* packer() const override { return packer_.get(); }
  const Inspector* inspector() const override { return &GetInspector(); }

 private:
  std::string_view language() const override { return "PTX"; }

  bool Recognizes(std::string_view text) const override { return IsPtx(text); }

  absl::StatusOr<std::string> Assemble(
      const Job& job, const std::string& name, std::string_view text,
      v1::CompileResult& result, Diagnostics& diagnostics) const override {
    KILN_ASSIGN_OR_RETURN(const Tools tools, ChooseTools(job, diagnostics));
    return AssemblePtx(tools.assembler, job, name, text, result, diagnostics);
  }

  absl::StatusOr<Tools> ChooseTools(const Job& job,
                                    Diagnostics& diagnostics) const {
    const std::string& name = job.options.nvptx().assembler();
    const auto found = assemblers_.find(name.empty() ? default_ : name);
    if (found == assemblers_.end()) {
      return diagnostics.Error(
          codes::kInvalidOption,
          Format("there is no assembler named '{0}'; there are: {1}; the "
                 "operator adds one with --ptxas NAME=PATH",
                 name, llvm::join(llvm::make_first_range(assemblers_), ", ")));
    }
    return Tools{traits_, *nvptx::FindArchitecture(job.architecture),
                 *found->second, libdevice_};
  }

  absl::StatusOr<Tools> ChooseToolsForIr(const Job& job,
                                         Diagnostics& diagnostics) const {
    if (IsKnownToLlvm(*nvptx::FindArchitecture(job.architecture)))
      return ChooseTools(job, diagnostics);
    return diagnostics.Error(
        codes::kInvalidOption,
        Format("LLVM generates no code for {0}, so only PTX compiles for it; "
               "the cubins and the PTX for {1}0f serve its whole family",
               job.architecture,
               job.architecture.substr(0, sizeof "sm_10" - 1)));
  }

  const TargetTraits traits_ = {
      .name = "nvptx",
      .vendor = "NVIDIA",
      .triple = llvm::Triple("nvptx64-nvidia-cuda"),
      .kernel_convention = llvm::CallingConv::PTX_Kernel,
      .intrinsic_prefix = "llvm.nvvm.",
      .shared_address_space = llvm::NVPTXAS::ADDRESS_SPACE_SHARED,
      .spaces_with_address_zero = kSpacesWithAddressZero,
      .runtime_symbols = kRuntimeSymbols,
      .assembler_input = llvm::CodeGenFileType::AssemblyFile,
      .binary_extension = "cubin",
      .assembly_extension = "ptx",
      .withheld_intrinsics = kNvvmAtomics,
  };
  DeviceLibrary libdevice_;
  std::unique_ptr<Packer> packer_;
  Assemblers assemblers_;
  std::string default_;
};

absl::StatusOr<std::unique_ptr<Target>> CreateTarget(
    const PluginContext& context) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  Assemblers assemblers;
  KILN_ASSIGN_OR_RETURN(assemblers[kBuiltIn], CreateBuiltInAssembler());
  for (const auto& [name, path] : context.assemblers) {
    KILN_ASSIGN_OR_RETURN(assemblers[name], CreateProgramAssembler(path));
  }
  return std::make_unique<NvptxTarget>(
      context.data_folder, std::move(assemblers),
      context.default_assembler.empty() ? kBuiltIn : context.default_assembler);
}

}  // namespace
}  // namespace kiln::nvptx

KILN_PLUGIN(kiln::nvptx::CreateTarget)
