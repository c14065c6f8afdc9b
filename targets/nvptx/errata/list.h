// The errata of LLVM's NVPTX back end. docs/errata.md lists them.

#ifndef KILN_TARGETS_NVPTX_ERRATA_LIST_H_
#define KILN_TARGETS_NVPTX_ERRATA_LIST_H_

#include <string>

#include "core/errata.h"
#include "core/job.h"
#include "targets/nvptx/architectures.h"

namespace llvm {
class TargetMachine;
}  // namespace llvm

namespace kiln::nvptx::errata {

// The last place for a pass on IR, at every level of optimization. Only the
// lowering of copies follows.
inline constexpr Before kBeforeSelection{"stack-protector"};

// `machine`, `job` and `architecture` outlive `errata`.
void ListForArithmetic(Errata& errata, const llvm::TargetMachine& machine);
void ListForAtomics(Errata& errata, const Job& job,
                    const Architecture& architecture, Version ptx);
void ListForMemory(Errata& errata);
void ListForParameters(Errata& errata);
void ListForSymbols(Errata& errata, const Job& job);
void ListForVariables(Errata& errata, const Job& job, Version ptx);

void KeepBitsOfNans(llvm::MachineFunction& function);
void UpdatePrivateMemoryPlainly(llvm::Module& module);

// Completes in the text what ListForVariables has begun.
void FinishVariables(std::string& ptx);

void DropRepeatedNameTables(std::string& ptx);

}  // namespace kiln::nvptx::errata

#endif  // KILN_TARGETS_NVPTX_ERRATA_LIST_H_
