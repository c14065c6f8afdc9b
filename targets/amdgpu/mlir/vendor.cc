// MLIR for AMD's GPUs.

#include "core/mlir/vendor.h"

#include "core/text.h"
#include "llvm/TargetParser/TargetParser.h"
#include "mlir-c/Dialect/AMDGPU.h"
#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"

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

// MLIR would call the host's puts and abort for a cf.assert.
void TrapOnFailedAssertions(mlir::Operation* module) {
  module->walk([](mlir::Operation* assertion) {
    if (assertion->getName().getStringRef() != "cf.assert") return;
    assertion->getContext()->getOrLoadDialect("scf");
    mlir::OpBuilder builder(assertion);
    const mlir::Location location = assertion->getLoc();
    mlir::OperationState branch(location, "scf.if");
    branch.addOperands(assertion->getOperand(0));
    for (const bool holds : {true, false}) {
      const mlir::OpBuilder::InsertionGuard guard(builder);
      builder.createBlock(branch.addRegion());
      if (!holds) builder.create({location, "llvm.intr.trap"});
      builder.create({location, "scf.yield"});
    }
    builder.create(branch);
    assertion->erase();
  });
}

void AddConversion(mlir::OpPassManager& passes, const Job& job) {
  // MLIR knows no generic target, which has the version of its oldest chip.
  const llvm::AMDGPU::IsaVersion version = llvm::AMDGPU::getIsaVersion(
      llvm::StringRef(job.architecture).split(':').first);
  mlir::ConvertGpuOpsToROCDLOpsOptions options;
  options.chipset =
      Format("gfx{0}{1}{2:x-}", version.Major, version.Minor, version.Stepping);
  options.runtime = mlir::gpu::amd::Runtime::HIP;
  passes.addPass(mlir::createConvertGpuOpsToROCDLOps(options));
}

// These become calls that return an i64, whatever type they have.
void WidenDimensions(mlir::Operation* module) {
  module->walk([](mlir::Operation* query) {
    const llvm::StringRef name = query->getName().getStringRef();
    if (!name.starts_with("rocdl.workgroup.dim.") &&
        !name.starts_with("rocdl.grid.dim."))
      return;
    mlir::Value result = query->getResult(0);
    if (!result.getType().isInteger(32)) return;
    mlir::OpBuilder builder(query->getContext());
    builder.setInsertionPointAfter(query);
    mlir::Operation* narrowed =
        builder.create(query->getLoc(), builder.getStringAttr("llvm.trunc"),
                       result, result.getType());
    result.replaceAllUsesExcept(narrowed->getResult(0), narrowed);
    result.setType(builder.getI64Type());
  });
}

const mlir_input::VendorRegistration kRegistration({
    .target = "amdgpu",
    .dialects = kDialects,
    .register_dialects = RegisterDialects,
    .stated_wave_size = StatedWaveSize,
    .wave_feature = WaveFeature,
    .shuffles_in_powers_of_two = true,
    .prepare = TrapOnFailedAssertions,
    .add_conversion = AddConversion,
    .finish = WidenDimensions,
});

}  // namespace
}  // namespace kiln::amdgpu
