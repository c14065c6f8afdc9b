#ifndef KILN_INPUTS_KILN_IR_OP_TABLE_H_
#define KILN_INPUTS_KILN_IR_OP_TABLE_H_

#include <cstdint>
#include <limits>

#include "absl/status/status.h"
#include "inputs/kiln_ir/types.h"
#include "kiln/v1/ir.pb.h"

namespace kiln::ir {

// Operations whose types follow the same rule.
enum class Signature {
  kConstant,
  kSelect,
  kUniform,
  kMultiplyWide,
  kMultiplyHigh,
  kPermute,
  kCompare,
  kConvert,
  kConvertInteger,
  kBitcast,
  kBuild,
  kExtract,
  kInsert,
  kShuffle,
  kReduce,
  kAllocate,
  kElement,
  kField,
  kLoad,
  kStore,
  kAtomic,
  kFence,
  kCopy,
  kMatrixLoad,
  kMatrixStore,
  kMatrixMultiply,
  kReadI32,
  kReadI64,
  kBarrier,
  kBallot,
  kVote,
  kWaveShuffle,
  kWaveCombine,
  kCall,
  kPrint,
  kBuiltin,
  kAssembly,
  // The terminators come last.
  kJump,
  kFork,
  kSwitch,
  kReturn,
  kStop,
};

struct OpRule {
  static constexpr int kAny = std::numeric_limits<int>::max();

  bool IsTerminator() const { return signature >= Signature::kJump; }

  v1::Op op;
  Signature signature;
  int min_operands = 0;
  int max_operands = 0;
  // What it works on, where the signature leaves that open.
  Kinds kinds = 0;
  // Bit n: field number n of Operation must be set, or may be set.
  uint32_t required_fields = 0;
  uint32_t optional_fields = 0;
};

// Null for OP_UNSPECIFIED. `op` is a known value.
const OpRule* RuleOf(v1::Op op);

// Checks the number of operands, and which fields are set.
absl::Status CheckShape(const v1::Operation& operation, const OpRule& rule);

}  // namespace kiln::ir

#endif  // KILN_INPUTS_KILN_IR_OP_TABLE_H_
