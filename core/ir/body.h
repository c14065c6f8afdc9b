#ifndef KILN_CORE_IR_BODY_H_
#define KILN_CORE_IR_BODY_H_

#include "absl/status/status.h"
#include "core/ir/location.h"
#include "core/ir/symbols.h"
#include "core/ir/types.h"
#include "kiln/v1/ir.pb.h"

namespace kiln::ir {

// Checks the blocks of a function that `symbols` has, up to the first fault.
// Sets the block and the operation of `location` to where that lies.
absl::Status CheckBody(const v1::Function& function, Types& types,
                       const Symbols& symbols, Location& location);

}  // namespace kiln::ir

#endif  // KILN_CORE_IR_BODY_H_
