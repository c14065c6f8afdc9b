#include "inputs/source/clang/finish.h"

#include "core/source_mark.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace kiln::source {
namespace {

// A table of virtual functions has these, for calls that must not happen.
void DefineTraps(llvm::Module& module) {
  for (const char* name : {"__cxa_pure_virtual", "__cxa_deleted_virtual"}) {
    llvm::Function* function = module.getFunction(name);
    if (function == nullptr || !function->isDeclaration()) continue;
    function->setLinkage(llvm::GlobalValue::InternalLinkage);
    llvm::IRBuilder<> builder(
        llvm::BasicBlock::Create(module.getContext(), "", function));
    builder.CreateIntrinsic(llvm::Intrinsic::trap, {});
    builder.CreateUnreachable();
  }
}

// clang notes on inline assembly its offset among all that it has read, which
// differs with a precompiled header. The line tables have the place.
void DropOffsets(llvm::Module& module) {
  const unsigned kind = module.getMDKindID("srcloc");
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function))
      instruction.setMetadata(kind, nullptr);
  }
}

// Only an object has an id. With none, every module would define this name, and
// no two could be linked.
void DropEmptyUnitId(llvm::Module& module) {
  llvm::GlobalVariable* id = module.getNamedGlobal("__hip_cuid_");
  if (id == nullptr) return;
  llvm::removeFromUsedLists(module,
                            [&](llvm::Constant* each) { return each == id; });
  id->removeDeadConstantUsers();
  if (id->use_empty()) id->eraseFromParent();
}

}  // namespace

void FinishModule(llvm::Module& module) {
  DefineTraps(module);
  DropOffsets(module);
  DropEmptyUnitId(module);
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) function.addFnAttr(kFromSource);
  }
}

}  // namespace kiln::source
