#include "core/passes/symbols.h"

#include "core/passes/legalize/c_library.h"
#include "core/text.h"
#include "core/users.h"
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

std::string WayOut(llvm::StringRef name, const TargetTraits& target) {
  if (name.starts_with("llvm.")) return "check its spelling and its operands";
  if (IsCFunctionName(name))
    return "Kiln supplies it only if it is declared with C's signature";
  const std::string with_list = "v" + name.str();
  if (llvm::is_contained(target.runtime_symbols, with_list)) {
    return Format(
        "{0}'s runtime has {1} instead, which takes the arguments in a buffer",
        target.vendor, with_list);
  }
  return "link a module that defines it, or compile as relocatable";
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

void CheckSymbolsAreDefined(const llvm::Module& module,
                            const TargetTraits& target, bool is_relocatable,
                            Diagnostics& diagnostics) {
  constexpr size_t kMostUsersNamed = 5;
  for (const llvm::GlobalValue* symbol : UndefinedSymbols(module, target)) {
    const bool is_intrinsic = symbol->getName().starts_with("llvm.");
    if (symbol->hasExternalWeakLinkage() || (is_relocatable && !is_intrinsic))
      continue;
    const std::vector<const llvm::Function*> functions =
        FunctionsUsing(*symbol);
    std::string users;
    for (const llvm::Function* user :
         llvm::ArrayRef(functions).take_front(kMostUsersNamed)) {
      users +=
          (users.empty() ? ", used by " : ", ") + QuotedSymbol(user->getName());
    }
    if (functions.size() > kMostUsersNamed) {
      users += Format(" and {0} more", functions.size() - kMostUsersNamed);
    }
    diagnostics
        .Error(
            codes::kUndefinedSymbol,
            Format(is_intrinsic
                       ? "{0} is not an intrinsic that this LLVM knows{1}; {2}"
                       : "undefined symbol {0}{1}; {2}",
                   QuotedSymbol(symbol->getName()), users,
                   WayOut(symbol->getName(), target)),
            PlaceOfFirstUse(*symbol))
        .IgnoreError();
  }
}

}  // namespace kiln
