#include "core/passes/eager_inlining.h"

#include "core/source_mark.h"
#include "llvm/IR/Module.h"

namespace kiln {

void InlineSourceEagerly(llvm::Module& module) {
  // An instruction costs 5.
  constexpr char kThreshold[] = "10000";
  for (llvm::Function& function : module) {
    if (function.hasFnAttribute(kFromSource))
      function.addFnAttr("function-inline-threshold", kThreshold);
  }
}

}  // namespace kiln
