#include "targets/amdgpu/errata/linkage.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace kiln::amdgpu {
namespace {

bool IsForeign(llvm::CallingConv::ID convention) {
  using namespace llvm::CallingConv;  // NOLINT(google-build-using-namespace)
  return !llvm::is_contained<ID>(
      {C, Fast, Cold, SPIR_KERNEL, AMDGPU_KERNEL, AMDGPU_Gfx,
       AMDGPU_Gfx_WholeWave, AMDGPU_CS, AMDGPU_CS_Chain,
       AMDGPU_CS_ChainPreserve, AMDGPU_ES, AMDGPU_GS, AMDGPU_HS, AMDGPU_LS,
       AMDGPU_PS, AMDGPU_VS},
      convention);
}

}  // namespace

// local-kernel (LLVM 214835): a private kernel's descriptor has no symbol, and
// an internal one's is not among those that a loader sees. In an object the
// kernel stays internal, since another object may have one of that name.
void ExportKernels(llvm::Module& module, bool relocatable) {
  for (llvm::Function& function : module) {
    if (!function.hasKernelCallingConv() || !function.hasLocalLinkage())
      continue;
    function.setLinkage(relocatable ? llvm::GlobalValue::InternalLinkage
                                    : llvm::GlobalValue::ExternalLinkage);
  }
}

// calling-convention: one that a CPU has stops the code generator. It says only
// which registers to use.
void DropForeignConventions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (IsForeign(function.getCallingConv()))
      function.setCallingConv(llvm::CallingConv::C);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr && IsForeign(call->getCallingConv()))
        call->setCallingConv(llvm::CallingConv::C);
    }
  }
}

}  // namespace kiln::amdgpu
