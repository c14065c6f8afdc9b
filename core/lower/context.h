#ifndef KILN_CORE_LOWER_CONTEXT_H_
#define KILN_CORE_LOWER_CONTEXT_H_

#include "core/lower/types.h"
#include "core/lowering.h"

namespace kiln::lower {

// What emitting an operation takes.
struct Context {
  Builder& b;
  const Lowering& target;
  Types& types;
};

using Operands = llvm::ArrayRef<llvm::Value*>;

}  // namespace kiln::lower

#endif  // KILN_CORE_LOWER_CONTEXT_H_
