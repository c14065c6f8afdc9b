#include "core/opencl.h"

#include "llvm/IR/Module.h"

namespace kiln {

void HideOpenClBodies(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() &&
        function.getName().starts_with("__clang_ocl_kern_imp_")) {
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
}

}  // namespace kiln
