#include "core/text.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "targets/nvptx/errata/list.h"

namespace kiln::nvptx::errata {
namespace {

// The symbol that takes the place of a visible alias, or null.
llvm::GlobalObject* Substitute(llvm::GlobalAlias& alias) {
  auto* object = llvm::dyn_cast<llvm::GlobalObject>(
      alias.getAliasee()->stripPointerCastsAndAliases());
  if (object == nullptr || object->getType() != alias.getType()) return nullptr;
  if (object->hasLocalLinkage() && !alias.isInterposable()) return object;
  llvm::ValueToValueMapTy map;
  auto* function = llvm::dyn_cast<llvm::Function>(object);
  return function == nullptr ? nullptr : llvm::CloneFunction(function, map);
}

// alias (LLVM 222651): PTX has aliases only of functions, and none that is
// weak. LLVM stops at any other.
void ResolveAliases(llvm::Module& module, const Job& job,
                    Diagnostics& diagnostics) {
  for (llvm::GlobalAlias& alias :
       llvm::make_early_inc_range(module.aliases())) {
    llvm::Constant* meant = alias.getAliasee();
    // The host looks variables up by name, and a linker functions too.
    if (!alias.hasLocalLinkage() &&
        (job.options.relocatable() ||
         (!alias.isDiscardableIfUnused() &&
          !llvm::isa_and_present<llvm::Function>(alias.getAliaseeObject())))) {
      llvm::GlobalObject* object = Substitute(alias);
      if (object == nullptr) {
        diagnostics
            .Error(codes::kUnsupportedSymbol,
                   Format("{0} is an alias of a variable, and PTX has one name "
                          "for each variable; give all its names but one "
                          "internal linkage",
                          QuotedSymbol(alias.getName())),
                   {.variable = alias.getName().str()})
            .IgnoreError();
        continue;
      }
      object->takeName(&alias);
      object->setLinkage(alias.getLinkage());
      meant = object;
    }
    alias.replaceAllUsesWith(meant);
    alias.eraseFromParent();
  }
}

// call-of-a-kernel (LLVM 190434): PTX has no such call. It goes to a copy that
// is a plain function.
void CallCopiesOfKernels(llvm::Module& module) {
  llvm::DenseMap<llvm::Function*, llvm::Function*> copies;
  // The copies come last, and so their own calls are seen too.
  for (llvm::Function& caller : module) {
    for (llvm::Instruction& instruction : llvm::instructions(caller)) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      llvm::Function* kernel = call ? call->getCalledFunction() : nullptr;
      if (kernel == nullptr || !kernel->hasKernelCallingConv() ||
          kernel->isDeclaration())
        continue;
      llvm::Function*& copy = copies[kernel];
      if (copy == nullptr) {
        llvm::ValueToValueMapTy map;
        copy = llvm::CloneFunction(kernel, map);
        copy->setLinkage(llvm::GlobalValue::InternalLinkage);
        copy->setCallingConv(llvm::CallingConv::C);
      }
      call->setCalledFunction(copy);
      call->setCallingConv(llvm::CallingConv::C);
    }
  }
}

}  // namespace

// repeated-name-table: each compile unit gets its own index of names, and the
// assembler fails on a second. A debugger does without them.
void DropRepeatedNameTables(std::string& ptx) {
  constexpr std::string_view kStart = "\t.section\t.debug_pub", kEnd = "\t}\n";
  if (llvm::StringRef(ptx).count("\t.section\t.debug_pubnames") < 2) return;
  for (size_t at = 0; (at = ptx.find(kStart, at)) != std::string::npos;)
    ptx.erase(at, ptx.find(kEnd, at) + kEnd.size() - at);
}

void ListForSymbols(Errata& errata, const Job& job) {
  errata.Add(kBeforeOptimizer, [&](llvm::Module& module) {
    ResolveAliases(module, job, errata.diagnostics());
  });
  errata.Add(kBeforeOptimizer, CallCopiesOfKernels);
}

}  // namespace kiln::nvptx::errata
