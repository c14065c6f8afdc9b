// The errata of LLVM's passes that no one target owns.

#ifndef KILN_CORE_PASSES_ERRATA_COMMON_H_
#define KILN_CORE_PASSES_ERRATA_COMMON_H_

#include <vector>

#include "core/errata.h"
#include "core/job.h"
#include "core/target.h"

namespace llvm {
class Function;
class IntrinsicInst;
class PassInstrumentationCallbacks;
class Use;
}  // namespace llvm

namespace kiln::errata {

// The arguments outlive `errata`.
void ListForAddresses(Errata& errata);
void ListForVectors(Errata& errata);
void ListForOperations(Errata& errata, const llvm::TargetMachine& machine,
                       const TargetTraits& target);
void ListForSymbols(Errata& errata, const Job& job, const TargetTraits& target);

// `target` outlives `callbacks`.
void GuardOptimizer(llvm::PassInstrumentationCallbacks& callbacks,
                    const TargetTraits& target);

// The rewrites that both the optimizer and the lists need.
void BoundExponent(llvm::IntrinsicInst& ldexp);
void BeforeInferringSpaces(llvm::Instruction& instruction);

// The narrow indices whose distance from an earlier one slsr may get wrong.
std::vector<llvm::Use*> FindDistantIndices(llvm::Function& function);

// For each module as it is read, since linking forgets the names of types. The
// second knows no invoke.
void DropLandingPads(llvm::Module& module);
void KeepUnionsWhole(llvm::Module& module, const TargetTraits& target);

}  // namespace kiln::errata

#endif  // KILN_CORE_PASSES_ERRATA_COMMON_H_
