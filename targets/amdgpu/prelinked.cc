#include "targets/amdgpu/prelinked.h"

#include "core/device_library.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "targets/amdgpu/builtins/catalog.h"

namespace kiln::amdgpu {
namespace {

bool HasMissingIntrinsic(const llvm::Module& module,
                         const llvm::MCSubtargetInfo& subtarget) {
  const builtins::Chip chip = DescribeChip(subtarget);
  return llvm::any_of(module, [&](const llvm::Function& function) {
    return function.isTargetIntrinsic() &&
           !builtins::WhyMissing(chip, function.getName(),
                                 function.getIntrinsicID(),
                                 function.getFunctionType())
                .empty();
  });
}

}  // namespace

void PrunePrelinkedLibraries(llvm::Module& module,
                             const llvm::MCSubtargetInfo& chip) {
  // The routines that read a control constant, and then all that they call.
  llvm::SetVector<llvm::Function*> routines;
  const auto add = [&](llvm::Function* function) {
    if (function != nullptr && function->isDiscardableIfUnused()) {
      routines.insert(function);
    }
  };
  for (llvm::GlobalVariable& control : module.globals()) {
    if (!control.getName().starts_with("__oclc_")) continue;
    for (llvm::User* user : control.users()) {
      if (auto* load = llvm::dyn_cast<llvm::LoadInst>(user)) {
        add(load->getFunction());
      }
    }
  }
  if (routines.empty() || !HasMissingIntrinsic(module, chip)) return;
  for (size_t i = 0; i < routines.size(); ++i) {
    for (llvm::Instruction& instruction : llvm::instructions(routines[i])) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        add(call->getCalledFunction());
      }
    }
  }
  PruneDeviceLibraries({routines.begin(), routines.end()});
}

}  // namespace kiln::amdgpu
