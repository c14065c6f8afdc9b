// MLIR for AMD's GPUs.

#include "inputs/mlir/vendor.h"

#include "core/text.h"
#include "inputs/mlir/words.h"
#include "mlir-c/Dialect/AMDGPU.h"
#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "targets/amdgpu/mlir/errata.h"

namespace kiln::amdgpu {
namespace {

constexpr std::string_view kDialects[] = {"rocdl", "amdgpu"};

void RegisterDialects(mlir::DialectRegistry& registry) {
  mlir::registerROCDLDialectTranslation(registry);
  mlirDialectHandleInsertDialect(mlirGetDialectHandle__amdgpu__(), {&registry});
}

std::string WaveFeature(unsigned size) {
  return Format("+wavefrontsize{0}", size);
}

// Its `features` decide. The flag `wave64`, which is on by default for all
// chips, only sets the device libraries up.
unsigned StatedWaveSize(mlir::Attribute target) {
  const std::string text = Printed(target);
  for (const unsigned size : {32, 64}) {
    if (llvm::StringRef(text).contains(WaveFeature(size))) return size;
  }
  return 0;
}

mlir::Value Broadcast(mlir::ImplicitLocOpBuilder& builder, mlir::Value word,
                      mlir::Value lane) {
  using mlir_input::CallIntrinsic;
  return lane ? CallIntrinsic(builder, "llvm.amdgcn.readlane", {word, lane})
              : CallIntrinsic(builder, "llvm.amdgcn.readfirstlane", word);
}

mlir::Value ActiveLanes(mlir::ImplicitLocOpBuilder& builder) {
  mlir::OperationState constant(builder.getLoc(), "arith.constant");
  constant.addAttribute("value", builder.getBoolAttr(true));
  constant.addTypes(builder.getI1Type());
  const mlir::Value always = builder.OpBuilder::create(constant)->getResult(0);
  return mlir_input::CallIntrinsic(builder, "llvm.amdgcn.ballot", always, 64);
}

bool Prepare(mlir::Operation* module, const Job& job) {
  TrapOnFailedAssertions(module);
  return CheckFloat8Conversions(module, job);
}

void AddConversion(mlir::OpPassManager& passes, const Job& job) {
  const llvm::AMDGPU::IsaVersion version = VersionOf(job);
  mlir::ConvertGpuOpsToROCDLOpsOptions options;
  options.chipset =
      Format("gfx{0}{1}{2:x-}", version.Major, version.Minor, version.Stepping);
  options.runtime = mlir::gpu::amd::Runtime::HIP;
  passes.addPass(mlir::createConvertGpuOpsToROCDLOps(options));
}

}  // namespace

extern "C" const mlir_input::Vendor kKilnMlirVendor = {
    .dialects = kDialects,
    .register_dialects = RegisterDialects,
    .stated_wave_size = StatedWaveSize,
    .wave_feature = WaveFeature,
    .shuffle_faults = FindShuffleFaults,
    .broadcast = Broadcast,
    .active_lanes = ActiveLanes,
    .prepare = Prepare,
    .add_conversion = AddConversion,
    .finish = WidenDimensions,
};

}  // namespace kiln::amdgpu
