#ifndef KILN_CORE_CODEGEN_H_
#define KILN_CORE_CODEGEN_H_

#include <memory>

#include "absl/status/statusor.h"
#include "core/diagnostics.h"
#include "core/job.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Target/TargetMachine.h"

namespace kiln {

// A code generator with llc's defaults and the vendor-neutral options of `job`.
// The plugin has registered the LLVM target.
absl::StatusOr<std::unique_ptr<llvm::TargetMachine>> CreateTargetMachine(
    const llvm::Triple& triple, llvm::StringRef processor,
    llvm::StringRef features, const Job& job);

// The same, but later jobs with the same settings get it too, and the passes
// that it has set up. For small kernels, making those takes longer than running
// them. Only for an LLVM target that keeps nothing of a module in either.
// `variant` tells apart what it must not share all the same. Valid until the
// next call.
absl::StatusOr<llvm::TargetMachine*> SharedTargetMachine(
    const llvm::Triple& triple, llvm::StringRef processor,
    llvm::StringRef features, llvm::StringRef variant, const Job& job);

// Null unless `machine` is from SharedTargetMachine.
std::shared_ptr<llvm::TargetMachine> FindShared(
    const llvm::TargetMachine& machine);

}  // namespace kiln

#endif  // KILN_CORE_CODEGEN_H_
