#ifndef KILN_CORE_LOWER_FUNCTION_H_
#define KILN_CORE_LOWER_FUNCTION_H_

#include "absl/status/status.h"
#include "core/diagnostics.h"
#include "core/ir/source.h"
#include "core/job.h"
#include "core/lower/line_table.h"
#include "core/lower/symbols.h"
#include "core/lower/types.h"
#include "core/lowering.h"
#include "core/target.h"
#include "core/target_registry.h"

namespace kiln::lower {

// What the functions of one module share.
struct ModuleContext {
  const ir::Source& source;
  const TargetRegistry& registry;
  const Job& job;
  const TargetTraits& traits;
  const Lowering& target;
  Types& types;
  Symbols& symbols;
  LineTable& lines;
  Diagnostics& diagnostics;
};

// Defines the module's function number `index`, with the blocks that this
// target can reach.
absl::Status LowerFunction(const ModuleContext& module, int index);

}  // namespace kiln::lower

#endif  // KILN_CORE_LOWER_FUNCTION_H_
