#include "inputs/kiln_ir/lower/lower.h"

#include "core/lowering.h"
#include "core/status_macros.h"
#include "inputs/kiln_ir/lower/function.h"
#include "inputs/kiln_ir/lower/line_table.h"
#include "inputs/kiln_ir/lower/symbols.h"
#include "inputs/kiln_ir/lower/types.h"
#include "llvm/IR/Module.h"

namespace kiln::lower {

absl::StatusOr<std::unique_ptr<llvm::Module>> Lower(
    const ir::Source& source, LoadedTargets targets, const Target& target,
    const Job& job, llvm::LLVMContext& context, Diagnostics& diagnostics) {
  KILN_ASSIGN_OR_RETURN(const std::unique_ptr<Lowering> lowering,
                        target.CreateLowering(job, diagnostics));
  const TargetTraits& traits = target.traits();
  auto module = std::make_unique<llvm::Module>("module", context);
  module->setTargetTriple(traits.triple);
  module->setDataLayout(traits.triple.computeDataLayout());

  Types types(source.module(), *module, *lowering);
  Symbols symbols(source.module(), *module, types, *lowering,
                  traits.kernel_convention);
  for (const v1::Function& function : source.module().functions()) {
    if (function.kernel() || function.exported()) symbols.Get(function.name());
  }
  for (const v1::Global& global : source.module().globals()) {
    if (global.exported()) symbols.Get(global.name());
  }
  {
    LineTable lines(source.module(), *module,
                    job.options.debug_info() != v1::DEBUG_INFO_NONE);
    const ModuleContext shared{source, targets, job,   traits,     *lowering,
                               types,  symbols, lines, diagnostics};
    for (int next = symbols.NextFunction(); next >= 0;
         next = symbols.NextFunction()) {
      KILN_RETURN_IF_ERROR(LowerFunction(shared, next));
    }
  }
  KILN_RETURN_IF_ERROR(symbols.Name(source, diagnostics));
  lowering->Finish(*module);
  return module;
}

}  // namespace kiln::lower
