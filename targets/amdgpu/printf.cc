#include "targets/amdgpu/printf.h"

#include "core/text.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Transforms/Utils/AMDGPUEmitPrintf.h"

namespace kiln::amdgpu {
namespace {

// As an i32, an i64, a double or a generic pointer. Null if it is none of them.
llvm::Value* Promote(llvm::IRBuilder<>& b, llvm::CallInst& call,
                     unsigned index) {
  llvm::Value* value = call.getArgOperand(index);
  llvm::Type* type = value->getType();
  if (type->isPointerTy()) return b.CreateAddrSpaceCast(value, b.getPtrTy());
  const unsigned bits = type->getScalarSizeInBits();
  if (bits > 64) return nullptr;
  if (type->isFloatingPointTy()) return b.CreateFPExt(value, b.getDoubleTy());
  if (!type->isIntegerTy()) return nullptr;
  return b.CreateIntCast(value, b.getIntNTy(bits <= 32 ? 32 : 64),
                         call.paramHasAttr(index, llvm::Attribute::SExt));
}

}  // namespace

absl::Status LowerPrintfToHostcalls(llvm::Module& module,
                                    Diagnostics& diagnostics) {
  llvm::Function* printf = module.getFunction("printf");
  if (printf == nullptr || !printf->isDeclaration()) return absl::OkStatus();
  for (llvm::Use& use : llvm::make_early_inc_range(printf->uses())) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
    if (call == nullptr || !call->isCallee(&use) || call->arg_empty() ||
        !call->getArgOperand(0)->getType()->isPointerTy() ||
        !call->getType()->isIntegerTy(32)) {
      continue;
    }
    llvm::IRBuilder<> b(call);
    llvm::SmallVector<llvm::Value*> arguments;
    for (unsigned i = 0; i < call->arg_size(); ++i) {
      if (arguments.emplace_back(Promote(b, *call, i)) != nullptr) continue;
      return diagnostics.Error(
          codes::kUnsupportedType,
          Format("printf by host calls cannot print a {0}; OpenCL's vectors "
                 "need the buffered "
                 "form (--printf buffered)",
                 Printed(*call->getArgOperand(i)->getType())),
          PlaceOf(*call));
    }
    call->replaceAllUsesWith(
        llvm::emitAMDGPUPrintfCall(b, arguments, /*isBuffered=*/false));
    call->eraseFromParent();
  }
  return absl::OkStatus();
}

void LowerPrintfToBuffer(llvm::Module& module) {
  // By name, since LLVM does not install the header of AMD's passes.
  const llvm::PassInfo* pass =
      llvm::PassRegistry::getPassRegistry()->getPassInfo(
          llvm::StringRef("amdgpu-printf-runtime-binding"));
  llvm::legacy::PassManager passes;
  passes.add(pass->createPass());
  passes.run(module);
}

}  // namespace kiln::amdgpu
