#include "core/symbols.h"

#include "core/text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"

namespace kiln {
namespace {

bool IsSuppliedLater(const llvm::GlobalValue& symbol,
                     const TargetTraits& target) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&symbol);
  if (function != nullptr &&
      function->getIntrinsicID() != llvm::Intrinsic::not_intrinsic) {
    return true;
  }
  // An external variable in shared memory is the block's dynamic allocation.
  return symbol.getAddressSpace() == target.shared_address_space ||
         llvm::is_contained(target.runtime_symbols,
                            std::string_view(symbol.getName()));
}

}  // namespace

std::vector<const llvm::GlobalValue*> UndefinedSymbols(
    const llvm::Module& module, const TargetTraits& target) {
  std::vector<const llvm::GlobalValue*> undefined;
  for (const llvm::GlobalValue& symbol : module.global_values()) {
    if (symbol.isDeclaration() && !IsSuppliedLater(symbol, target) &&
        symbol.isConstantUsed()) {
      undefined.push_back(&symbol);
    }
  }
  return undefined;
}

absl::Status CheckSymbolsAreDefined(const llvm::Module& module,
                                    const TargetTraits& target,
                                    Diagnostics& diagnostics) {
  for (const llvm::GlobalValue* symbol : UndefinedSymbols(module, target)) {
    if (symbol->hasExternalWeakLinkage()) continue;
    diagnostics
        .Error(codes::kUndefinedSymbol,
               Format(symbol->getName().starts_with("llvm.")
                          ? "{0} is not an intrinsic that this LLVM knows"
                          : "undefined symbol {0}; link a module that defines "
                            "it, or compile as relocatable",
                      QuotedSymbol(symbol->getName())),
               PlaceOfFirstUse(*symbol))
        .IgnoreError();
  }
  return diagnostics.status();
}

Place PlaceOfFirstUse(const llvm::GlobalValue& symbol) {
  // The symbol's users, and theirs for as long as they are constants.
  llvm::SmallSetVector<const llvm::Value*, 16> users;
  llvm::SmallPtrSet<const llvm::Function*, 8> functions;
  users.insert(&symbol);
  for (size_t i = 0; i < users.size(); ++i) {
    if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(users[i])) {
      functions.insert(instruction->getFunction());
    } else {
      users.insert_range(users[i]->users());
    }
  }
  for (const llvm::Function& function : *symbol.getParent()) {
    if (!functions.contains(&function)) continue;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (users.contains(&instruction)) return PlaceOf(instruction);
    }
  }
  return {};
}

}  // namespace kiln
