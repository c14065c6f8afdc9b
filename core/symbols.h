#ifndef KILN_CORE_SYMBOLS_H_
#define KILN_CORE_SYMBOLS_H_

#include <vector>

#include "absl/status/status.h"
#include "core/diagnostics.h"
#include "core/target.h"

namespace llvm {
class GlobalValue;
class Module;
}  // namespace llvm

namespace kiln {

// What `module` uses and nothing yet supplies, in the module's order.
std::vector<const llvm::GlobalValue*> UndefinedSymbols(
    const llvm::Module& module, const TargetTraits& target);

// Reports each of them.
absl::Status CheckSymbolsAreDefined(const llvm::Module& module,
                                    const TargetTraits& target,
                                    Diagnostics& diagnostics);

// Of the first instruction that uses `symbol`, if one does.
Place PlaceOfFirstUse(const llvm::GlobalValue& symbol);

}  // namespace kiln

#endif  // KILN_CORE_SYMBOLS_H_
