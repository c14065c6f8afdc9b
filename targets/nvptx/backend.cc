#include "targets/nvptx/backend.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/codegen.h"
#include "core/kernels.h"
#include "core/llvm_options.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "targets/nvptx/assembler_job.h"
#include "targets/nvptx/assembler_log.h"
#include "targets/nvptx/builtins/catalog.h"
#include "targets/nvptx/builtins/operands.h"
#include "targets/nvptx/checks.h"
#include "targets/nvptx/constructors.h"
#include "targets/nvptx/describe.h"
#include "targets/nvptx/errata/list.h"
#include "targets/nvptx/join.h"
#include "targets/nvptx/math.h"
#include "targets/nvptx/names.h"
#include "targets/nvptx/nvvm_dialect.h"
#include "targets/nvptx/source_marks.h"

namespace kiln::nvptx {
namespace {

// The PTX versions that LLVM can print, in rising order.
const std::vector<Version>& LlvmPtxVersions(const llvm::Triple& triple) {
  static const auto& versions = *new std::vector<Version>([&] {
    std::string error;
    const std::unique_ptr<llvm::MCSubtargetInfo> info(
        llvm::TargetRegistry::lookupTarget(triple, error)
            ->createMCSubtargetInfo(triple, "", ""));
    std::vector<Version> found;
    for (const llvm::SubtargetFeatureKV& feature :
         info->getAllProcessorFeatures()) {
      llvm::StringRef name = feature.Key;
      int number = 0;
      if (name.consume_front("ptx") && llvm::to_integer(name, number, 10)) {
        found.push_back({number / 10, number % 10});
      }
    }
    std::ranges::sort(found);
    return found;
  }());
  return versions;
}

// The assembler's -maxrregcount would be ignored for a kernel with launch
// bounds.
void LimitRegisters(llvm::Function& kernel, uint32_t limit) {
  constexpr llvm::StringLiteral kAttribute = "nvvm.maxnreg";
  for (const uint32_t own : NumbersInAttribute(kernel, kAttribute)) {
    limit = std::min(limit, own);
  }
  kernel.addFnAttr(kAttribute, std::to_string(std::min(limit, kMaxRegisters)));
}

// LLVM reads OpenCL's reqd_work_group_size for AMD only.
void RequireWorkGroupSize(llvm::Function& kernel) {
  const llvm::MDNode* required = kernel.getMetadata("reqd_work_group_size");
  if (required == nullptr || kernel.hasFnAttribute("nvvm.reqntid") ||
      kernel.hasFnAttribute("nvvm.maxntid"))
    return;
  std::vector<std::string> sizes;
  for (const llvm::MDOperand& operand : required->operands()) {
    const auto* size =
        llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand);
    if (size == nullptr) return;
    sizes.push_back(std::to_string(size->getLimitedValue()));
  }
  if (sizes.size() == 3)
    kernel.addFnAttr("nvvm.reqntid", llvm::join(sizes, ","));
}

// Whether nobody looks the symbol up by its name, but for other objects that
// define it too.
bool MayBeRenamed(const llvm::GlobalValue& symbol, const Tools& tools,
                  const v1::CompileOptions& options) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&symbol);
  if (symbol.isDeclaration() ||
      (function != nullptr && IsKernel(*function, tools.traits)))
    return false;
  return symbol.hasLinkOnceLinkage() ||
         (function != nullptr && !options.relocatable());
}

void PrepareModule(llvm::Module& module, const Tools& tools,
                   const v1::CompileOptions& options) {
  ResolveSourceMarks(module);
  TranslateNvvmIntrinsics(module);
  for (llvm::Function& function : module) {
    // The request decides these.
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
    if (!IsKernel(function, tools.traits)) continue;
    RequireWorkGroupSize(function);
    if (options.max_registers() != 0)
      LimitRegisters(function, options.max_registers());
    // LLVM would do this itself, but after the kernel has been described.
    if (function.hasLocalLinkage())
      function.setName(ValidName(function.getName()));
  }
  for (llvm::GlobalValue& symbol : module.global_values()) {
    if (symbol.hasLocalLinkage() && IsReservedName(symbol.getName(), module))
      symbol.setName(symbol.getName() + "$");
    if (!symbol.hasLocalLinkage() && MayBeRenamed(symbol, tools, options))
      symbol.setName(ValidName(symbol.getName()));
  }
  if (options.has_flush_to_zero()) {
    // libdevice's __CUDA_FTZ.
    module.setModuleFlag(llvm::Module::Override, "nvvm-reflect-ftz",
                         static_cast<uint32_t>(options.flush_to_zero()));
  }
}

class NvptxBackend final : public Backend {
 public:
  NvptxBackend(const Tools& tools, const Job& job, Version ptx)
      : tools_(tools), job_(job), ptx_(ptx) {}

  // The machine is new for each job: it numbers call sequences as it goes.
  absl::Status CreateMachine(bool short_pointers) {
    if (short_pointers) llvm_options_.Set("nvptx-short-ptr", "true");
    if (job_.options.nvptx().mad_wide())
      llvm_options_.Set("nvptx-mad-wide-opt", "true");
    SetPrecision();
    KILN_ASSIGN_OR_RETURN(
        machine_, CreateTargetMachine(
                      tools_.traits.triple, job_.architecture,
                      Format("+ptx{0}{1}", ptx_.major, ptx_.minor), job_));
    return absl::OkStatus();
  }

  llvm::TargetMachine& machine() const override { return *machine_; }

  DeviceLibraries device_libraries() const override {
    return {{&tools_.libdevice}};
  }

  std::string oldest_driver() const override {
    return job_.WantsMachineCode()
               ? DriverOfCubin(tools_.assembler.release(), tools_.architecture)
               : DriverOfRelease(ReleaseOfPtx(ptx_));
  }

  MathTable math() const override {
    return MathTableFor(tools_.architecture, ptx_);
  }

  Limits limits() const override { return LimitsOf(tools_.architecture, ptx_); }

  bool CanCast(unsigned from, unsigned to) const override {
    return nvptx::CanCast(from, to);
  }

  std::string WhyMissing(const llvm::Function& intrinsic) const override {
    return builtins::WhyMissing(DescribeChip(tools_.architecture, ptx_),
                                intrinsic.getName(), intrinsic.getIntrinsicID(),
                                intrinsic.getFunctionType());
  }

  void CheckInstruction(const llvm::Instruction& instruction,
                        Diagnostics& diagnostics) const override {
    const std::string missing =
        WhyFormIsMissing(instruction, tools_.architecture, ptx_);
    if (!missing.empty()) {
      diagnostics
          .Error(codes::kUnavailableIntrinsic, missing, PlaceOf(instruction))
          .IgnoreError();
    }
    nvptx::CheckInstruction(instruction, tools_.architecture, ptx_,
                            diagnostics);
  }

  void CheckModule(const llvm::Module& module,
                   Diagnostics& diagnostics) const override {
    nvptx::CheckModule(module, diagnostics);
    CheckConstructors(module, job_, diagnostics);
  }

  void ListErrata(Errata& list) const override {
    errata::ListForSymbols(list, job_);
    errata::ListForParameters(list);
    errata::ListForVariables(list, job_, ptx_);
    errata::ListForMemory(list);
    errata::ListForAtomics(list, job_, tools_.architecture, ptx_);
    errata::ListForArithmetic(list, *machine_);
  }

  void FinishAssembly(std::string& ptx) const override {
    errata::FinishVariables(ptx);
    if (job_.options.debug_info() == v1::DEBUG_INFO_FULL)
      errata::DropRepeatedNameTables(ptx);
    // debug-target: LLVM marks the target as "debug" for line tables too, and
    // the assembler then stops optimizing.
    if (job_.options.debug_info() == v1::DEBUG_INFO_FULL) return;
    const std::string target = "\n.target " + job_.architecture;
    const std::string marked = target + ", debug";
    if (const size_t at = ptx.find(marked); at != std::string::npos) {
      ptx.replace(at, marked.size(), target);
    }
  }

  absl::StatusOr<std::string> Assemble(
      std::string ptx, const llvm::Module& module,
      std::span<v1::Kernel> kernels, Diagnostics& diagnostics) const override {
    return RunAssembler(
        ptx, {kernels.size(), !module.debug_compile_units().empty()},
        DescribeFromModule(module, kernels), kernels, diagnostics);
  }

  SplitRules split_rules(const llvm::Module&) const override {
    static constexpr std::string_view kLibrary[] = {"__nv_"};
    return {.can_join = true, .library_prefixes = kLibrary};
  }

  void FinishPart(std::string& ptx, const llvm::Module& module,
                  std::span<v1::Kernel> kernels) const override {
    RecordCallees(DescribeFromModule(module, kernels), ptx);
  }

  absl::StatusOr<std::string> Join(std::span<const std::string_view> parts,
                                   std::span<v1::Kernel> kernels,
                                   Diagnostics& diagnostics) const override {
    const JoinedPtx joined = JoinPtx(parts);
    return RunAssembler(joined.text, {kernels.size()}, joined.callees, kernels,
                        diagnostics);
  }

 private:
  absl::StatusOr<std::string> RunAssembler(const std::string& ptx,
                                           const PtxFacts& facts,
                                           const Callees& callees,
                                           std::span<v1::Kernel> kernels,
                                           Diagnostics& diagnostics) const {
    KILN_ASSIGN_OR_RETURN(
        Assembler::Output output,
        tools_.assembler.Assemble(
            ptx, AssemblerFlags(job_, tools_.assembler, facts)));
    const AssemblerLog log = AssemblerLog::Parse(output.log);
    KILN_RETURN_IF_ERROR(
        ReportAssemblerLog(output, log, ptx, /*input=*/nullptr, diagnostics));
    KILN_RETURN_IF_ERROR(
        DescribeFromCubin(output.cubin, log, callees, kernels));
    return std::move(output.cubin);
  }

  // The flags on an operation cannot ask for div.full, nor reach libdevice.
  void SetPrecision() {
    if (job_.options.division_precision() == v1::PRECISION_RELAXED) {
      llvm_options_.Set("nvptx-prec-divf32", "1");
    }
    const v1::Precision sqrt = job_.options.sqrt_precision();
    if (sqrt == v1::PRECISION_RELAXED || sqrt == v1::PRECISION_APPROXIMATE) {
      llvm_options_.Set("nvptx-prec-sqrtf32", "false");
    } else {
      // Left alone, LLVM would choose libdevice's approximate square root.
      llvm_options_.Set("nvvm-reflect-add", "__CUDA_PREC_SQRT=1");
    }
  }

  Tools tools_;
  const Job& job_;
  Version ptx_;
  ScopedLlvmOptions llvm_options_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace

absl::StatusOr<Version> ChoosePtxVersion(const Tools& tools, const Job& job,
                                         Diagnostics& diagnostics) {
  const Architecture& architecture = tools.architecture;
  Version limit = PtxOfRelease(tools.assembler.release());
  if (architecture.last_ptx) limit = std::min(limit, *architecture.last_ptx);
  std::vector<Version> usable;
  for (const Version version : LlvmPtxVersions(tools.traits.triple)) {
    if (version >= architecture.first_ptx && version <= limit) {
      usable.push_back(version);
    }
  }
  if (usable.empty()) {
    return diagnostics.Error(
        codes::kInvalidOption,
        Format(
            "{0} needs PTX {1}, but the assembler (CUDA {2}) takes at most {3}",
            architecture.name, architecture.first_ptx.ToString(),
            tools.assembler.release().ToString(), limit.ToString()));
  }
  const std::string& requested = job.options.nvptx().ptx_version();
  if (requested.empty()) return usable.back();
  const std::optional<Version> version = Version::Parse(requested);
  if (version && llvm::is_contained(usable, *version)) return *version;
  return diagnostics.Error(
      codes::kInvalidOption,
      Format(
          "the PTX version '{0}' cannot be used for {1} with the assembler of "
          "CUDA {2}; choose one of {3}",
          requested, architecture.name, tools.assembler.release().ToString(),
          llvm::join(llvm::map_range(usable, std::mem_fn(&Version::ToString)),
                     ", ")));
}

bool HasShortPointers(const llvm::DataLayout& layout) {
  return layout.getPointerSizeInBits(llvm::NVPTXAS::ADDRESS_SPACE_SHARED) == 32;
}

absl::StatusOr<std::unique_ptr<Backend>> CreateBackend(
    const Tools& tools, const Job& job, llvm::Module& module,
    Diagnostics& diagnostics) {
  if (job.WantsMachineCode())
    KILN_RETURN_IF_ERROR(
        CheckAssemblerSupports(tools.assembler, job, diagnostics));
  KILN_ASSIGN_OR_RETURN(const Version ptx,
                        ChoosePtxVersion(tools, job, diagnostics));
  if (job.WantsMachineCode()) tools.assembler.Anticipate();
  auto backend = std::make_unique<NvptxBackend>(tools, job, ptx);
  KILN_RETURN_IF_ERROR(
      backend->CreateMachine(HasShortPointers(module.getDataLayout())));
  PrepareModule(module, tools, job.options);
  return backend;
}

}  // namespace kiln::nvptx
