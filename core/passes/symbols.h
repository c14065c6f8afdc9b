#ifndef KILN_CORE_PASSES_SYMBOLS_H_
#define KILN_CORE_PASSES_SYMBOLS_H_

#include <vector>

#include "core/diagnostics.h"
#include "core/target.h"

namespace llvm {
class Function;
class GlobalValue;
class Module;
}  // namespace llvm

namespace kiln {

// What `module` uses and nothing yet supplies, in the module's order.
std::vector<const llvm::GlobalValue*> UndefinedSymbols(
    const llvm::Module& module, const TargetTraits& target);

// Reports each of them, with the functions that use it. A later link may
// define any but an intrinsic.
void CheckSymbolsAreDefined(const llvm::Module& module,
                            const TargetTraits& target, bool is_relocatable,
                            Diagnostics& diagnostics);

}  // namespace kiln

#endif  // KILN_CORE_PASSES_SYMBOLS_H_
