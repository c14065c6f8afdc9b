#include "core/kernels.h"
#include "core/passes/errata/common.h"
#include "core/text.h"
#include "core/traps.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

namespace kiln::errata {
namespace {

using llvm::Module;

// kernel-alias (LLVM 213504): an alias of a kernel cannot be launched, or stops
// the code generator. It becomes a kernel of its own.
void ResolveKernelAliases(Module& module, const TargetTraits& target) {
  for (llvm::GlobalAlias& alias :
       llvm::make_early_inc_range(module.aliases())) {
    auto* kernel = llvm::dyn_cast<llvm::Function>(
        alias.getAliasee()->stripPointerCastsAndAliases());
    if (kernel == nullptr || !IsKernel(*kernel, target)) continue;
    if (!alias.hasLocalLinkage()) {
      llvm::ValueToValueMapTy map;
      if (!kernel->hasPrivateLinkage())
        kernel = llvm::CloneFunction(kernel, map);
      kernel->takeName(&alias);
      // No kernel may be dropped for lack of uses.
      kernel->setLinkage(alias.isWeakForLinker()
                             ? llvm::GlobalValue::WeakAnyLinkage
                             : llvm::GlobalValue::ExternalLinkage);
      kernel->setVisibility(alias.getVisibility());
    }
    alias.replaceAllUsesWith(kernel);
    alias.eraseFromParent();
  }
}

// stack-protector: the check calls into a CPU's C library, or stops the code
// generator. A GPU has no secret for it to compare with.
void DropStackProtectors(Module& module) {
  for (llvm::Function& function : module) {
    for (const auto kind :
         {llvm::Attribute::StackProtect, llvm::Attribute::StackProtectStrong,
          llvm::Attribute::StackProtectReq, llvm::Attribute::SafeStack}) {
      if (function.hasFnAttribute(kind)) function.removeFnAttr(kind);
    }
  }
}

// appending-variable: the code generator knows that linkage only for LLVM's own
// arrays. With nothing left to link, the array is complete.
void CompleteArrays(Module& module, const Job& job, Diagnostics& diagnostics) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.hasAppendingLinkage() ||
        variable.getName().starts_with("llvm."))
      continue;
    variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
    if (!job.options.relocatable()) continue;
    diagnostics
        .Error(codes::kUnsupportedSymbol,
               Format("{0} has appending linkage, which no linker of objects "
                      "knows; link the modules with --link instead",
                      QuotedSymbol(variable.getName())),
               PlaceOf(variable))
        .IgnoreError();
  }
}

// weak-reference: what is weak and undefined is null, but the vendors' tools
// leave it to a loader that refuses it.
void ResolveWeakReferences(Module& module, const TargetTraits& target) {
  llvm::SmallVector<llvm::GlobalValue*> resolved;
  for (llvm::GlobalObject& symbol : module.global_objects()) {
    if (!symbol.hasExternalWeakLinkage() ||
        symbol.getAddressSpace() == target.shared_address_space ||
        llvm::is_contained(target.runtime_symbols,
                           std::string_view(symbol.getName())))
      continue;
    llvm::SmallSetVector<llvm::CallInst*, 4> calls;
    for (llvm::Use& use : symbol.uses()) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(use.getUser());
      if (call != nullptr && call->isCallee(&use)) calls.insert(call);
    }
    for (llvm::CallInst* call : calls) ReplaceWithTrap(*call);
    symbol.replaceAllUsesWith(llvm::Constant::getNullValue(symbol.getType()));
    resolved.push_back(&symbol);
  }
  for (llvm::GlobalValue* symbol : resolved) symbol->eraseFromParent();
}

// unmarked-convergence: only clang says `convergent` of a function that has a
// barrier or a wave's operation. Without that, its calls move into branches.
void MarkConvergentFunctions(Module& module) {
  llvm::SmallVector<llvm::Function*> callees;
  for (llvm::Function& function : module) {
    if (function.isConvergent()) callees.push_back(&function);
  }
  while (!callees.empty()) {
    for (llvm::User* user : callees.pop_back_val()->users()) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(user);
      llvm::Function* caller = call ? call->getFunction() : nullptr;
      if (caller == nullptr || caller->isConvergent() ||
          caller->hasKernelCallingConv())
        continue;
      caller->setConvergent();
      callees.push_back(caller);
    }
  }
}

}  // namespace

// Nothing unwinds on a GPU, yet the personality function, and all
// that the landing pads call, would have to be defined.
void DropLandingPads(Module& module) {
  for (llvm::Function& function : module) {
    if (!function.hasPersonalityFn()) continue;
    for (llvm::BasicBlock& block : function) {
      if (auto* call = llvm::dyn_cast<llvm::InvokeInst>(block.getTerminator()))
        llvm::changeToCall(call);
    }
    llvm::removeUnreachableBlocks(function);
    function.setPersonalityFn(nullptr);
  }
}

void ListForSymbols(Errata& errata, const Job& job,
                    const TargetTraits& target) {
  errata.Add(kBeforeOptimizer,
             [&](Module& module) { ResolveKernelAliases(module, target); });
  errata.Add(kBeforeOptimizer, DropStackProtectors);
  errata.Add(kBeforeOptimizer, MarkConvergentFunctions);
  errata.Add(kBeforeOptimizer, [&](Module& module) {
    CompleteArrays(module, job, errata.diagnostics());
  });
  if (job.options.relocatable()) return;
  errata.Add(kBeforeCodegen,
             [&](Module& module) { ResolveWeakReferences(module, target); });
}

}  // namespace kiln::errata
