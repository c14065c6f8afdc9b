// MLIR for NVIDIA's GPUs.

#include "inputs/mlir/vendor.h"

#include "inputs/mlir/words.h"
#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Conversion/NVVMToLLVM/NVVMToLLVM.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Dialect/NVVM/NVVMToLLVMIRTranslation.h"

namespace kiln::nvptx {
namespace {

constexpr std::string_view kDialects[] = {"nvvm"};

void RegisterDialects(mlir::DialectRegistry& registry) {
  mlir::registerNVVMDialectTranslation(registry);
  mlir::registerConvertNVVMToLLVMInterface(registry);
}

mlir::Value ActiveLanes(mlir::ImplicitLocOpBuilder& builder) {
  return mlir_input::CallIntrinsic(builder, "llvm.nvvm.activemask", {});
}

mlir::Value Broadcast(mlir::ImplicitLocOpBuilder& builder, mlir::Value word,
                      mlir::Value lane) {
  const mlir::Value active = ActiveLanes(builder);
  if (!lane) {
    builder.getContext()->getOrLoadDialect("math");
    const mlir::OperationState count(builder.getLoc(), "math.cttz", active,
                                     active.getType());
    lane = builder.OpBuilder::create(count)->getResult(0);
  }
  return mlir_input::CallIntrinsic(
      builder, "llvm.nvvm.shfl.sync.idx.i32",
      {active, word, lane, mlir_input::ConstantWord(builder, 31)});
}

void AddConversion(mlir::OpPassManager& passes, const Job&) {
  passes.addPass(mlir::createConvertGpuOpsToNVVMOps());
}

// Some operations, such as wgmma, have no intrinsic and become inline assembly.
void AddLastPasses(mlir::OpPassManager& passes) {
  passes.addPass(mlir::createConvertNVVMToLLVMPass());
}

}  // namespace

extern "C" const mlir_input::Vendor kKilnMlirVendor = {
    .dialects = kDialects,
    .register_dialects = RegisterDialects,
    .broadcast = Broadcast,
    .active_lanes = ActiveLanes,
    .add_conversion = AddConversion,
    .add_last_passes = AddLastPasses,
};

}  // namespace kiln::nvptx
