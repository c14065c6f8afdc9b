#include "targets/nvptx/exact_null.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

namespace kiln::nvptx {
namespace {

// It passes to the modules that one is linked with, where its code may be
// inlined.
constexpr llvm::StringLiteral kFlag = "kiln-exact-null";

void HideNulls(llvm::Function& function) {
  llvm::IRBuilder<> b(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const llvm::Value* null = llvm::ConstantPointerNull::get(b.getPtrTy());
  llvm::CallInst* hidden = nullptr;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!llvm::isa<llvm::SelectInst, llvm::PHINode, llvm::ICmpInst>(
            instruction))
      continue;
    for (llvm::Use& operand : instruction.operands()) {
      if (operand != null) continue;
      if (hidden == nullptr) {
        hidden = b.CreateCall(
            llvm::InlineAsm::get(llvm::FunctionType::get(b.getPtrTy(), false),
                                 "mov.b64 $0, 0;", "=l", false));
        hidden->setDoesNotAccessMemory();
      }
      operand = hidden;
    }
  }
}

}  // namespace

void RequireExactNull(llvm::Module& module) {
  module.addModuleFlag(llvm::Module::Max, kFlag, 1);
}

void HideNulls(llvm::Module& module) {
  if (module.getModuleFlag(kFlag) == nullptr) return;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) HideNulls(function);
  }
}

}  // namespace kiln::nvptx
