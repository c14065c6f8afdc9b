#ifndef KILN_CORE_BYTE_FLOATS_H_
#define KILN_CORE_BYTE_FLOATS_H_

#include "core/lowering.h"

namespace kiln {

// Null for an encoding of integers.
const llvm::fltSemantics* FloatFormatOf(v1::Encoding encoding);

// Converts floats to the i8s that hold them as 8-bit floats, or the other way
// round, as docs/ir.md says. `value` and `type` may be vectors.
llvm::Value* ConvertByteFloat(Builder& b, const Lowering& target,
                              llvm::Value* value, llvm::Type* type,
                              v1::Encoding encoding);

}  // namespace kiln

#endif  // KILN_CORE_BYTE_FLOATS_H_
