#include "inputs/kiln_ir/op_table.h"

#include <array>
#include <bit>
#include <string>

#include "inputs/kiln_ir/spelling.h"

namespace kiln::ir {
namespace {

using enum Signature;
using v1::Operation;

constexpr uint32_t kType = 1 << Operation::kTypeFieldNumber;
constexpr uint32_t kValue = 1 << Operation::kConstantFieldNumber;
constexpr uint32_t kIndices = 1 << Operation::kIndicesFieldNumber;
constexpr uint32_t kEdges = 1 << Operation::kEdgesFieldNumber;
constexpr uint32_t kAxis = 1 << Operation::kAxisFieldNumber;
constexpr uint32_t kCombine = 1 << Operation::kCombineFieldNumber;
constexpr uint32_t kAccess = 1 << Operation::kAccessFieldNumber;
constexpr uint32_t kNoOverflow = 1 << Operation::kNoOverflowFieldNumber;
constexpr uint32_t kFormat = 1 << Operation::kFormatFieldNumber;
constexpr uint32_t kName = 1 << Operation::kBuiltinFieldNumber;
constexpr uint32_t kCode = 1 << Operation::kAssemblyFieldNumber;
constexpr uint32_t kCondition = 1 << Operation::kConditionFieldNumber;
constexpr uint32_t kEncoding = 1 << Operation::kEncodingFieldNumber;
constexpr uint32_t kByColumns = 1 << Operation::kColumnMajorFieldNumber;
constexpr uint32_t kPending = 1 << Operation::kPendingGroupsFieldNumber;

constexpr int kAny = OpRule::kAny;
constexpr Kinds kBits = kBoolean | kInteger;
constexpr Kinds kArithmetic = kInteger | kFloat;

// The op, its signature, the least and the most operands, the kinds of types,
// the required fields and the optional ones.
constexpr OpRule kRules[] = {
    {v1::OP_CONSTANT, kConstant, 0, 0, 0, kType, kValue},
    {v1::OP_SELECT, kSelect, 3, 3},
    {v1::OP_ADD, kUniform, 2, 2, kArithmetic, 0, kNoOverflow},
    {v1::OP_SUB, kUniform, 2, 2, kArithmetic, 0, kNoOverflow},
    {v1::OP_MUL, kUniform, 2, 2, kArithmetic, 0, kNoOverflow},
    {v1::OP_NEG, kUniform, 1, 1, kArithmetic},
    {v1::OP_ABS, kUniform, 1, 1, kArithmetic},
    {v1::OP_DIV, kUniform, 2, 2, kFloat},
    {v1::OP_REM, kUniform, 2, 2, kFloat},
    {v1::OP_MIN, kUniform, 2, 2, kFloat},
    {v1::OP_MAX, kUniform, 2, 2, kFloat},
    {v1::OP_COPY_SIGN, kUniform, 2, 2, kFloat},
    {v1::OP_FMA, kUniform, 3, 3, kFloat},
    {v1::OP_DIV_S, kUniform, 2, 2, kInteger},
    {v1::OP_DIV_U, kUniform, 2, 2, kInteger},
    {v1::OP_REM_S, kUniform, 2, 2, kInteger},
    {v1::OP_REM_U, kUniform, 2, 2, kInteger},
    {v1::OP_MIN_S, kUniform, 2, 2, kInteger},
    {v1::OP_MIN_U, kUniform, 2, 2, kInteger},
    {v1::OP_MAX_S, kUniform, 2, 2, kInteger},
    {v1::OP_MAX_U, kUniform, 2, 2, kInteger},
    {v1::OP_MUL_WIDE_S, kMultiplyWide, 2, 2, kInteger},
    {v1::OP_MUL_WIDE_U, kMultiplyWide, 2, 2, kInteger},
    {v1::OP_MUL_HIGH_S, kMultiplyHigh, 2, 2, kInteger},
    {v1::OP_MUL_HIGH_U, kMultiplyHigh, 2, 2, kInteger},
    {v1::OP_AND, kUniform, 2, 2, kBits},
    {v1::OP_OR, kUniform, 2, 2, kBits},
    {v1::OP_XOR, kUniform, 2, 2, kBits},
    {v1::OP_SHL, kUniform, 2, 2, kInteger},
    {v1::OP_SHR_S, kUniform, 2, 2, kInteger},
    {v1::OP_SHR_U, kUniform, 2, 2, kInteger},
    {v1::OP_NOT, kUniform, 1, 1, kBits},
    {v1::OP_COUNT_ONES, kUniform, 1, 1, kInteger},
    {v1::OP_COUNT_LEADING_ZEROS, kUniform, 1, 1, kInteger},
    {v1::OP_COUNT_TRAILING_ZEROS, kUniform, 1, 1, kInteger},
    {v1::OP_REVERSE_BITS, kUniform, 1, 1, kInteger},
    {v1::OP_FUNNEL_SHL, kUniform, 3, 3, kInteger},
    {v1::OP_FUNNEL_SHR, kUniform, 3, 3, kInteger},
    {v1::OP_EXTRACT_BITS_S, kUniform, 3, 3, kInteger},
    {v1::OP_EXTRACT_BITS_U, kUniform, 3, 3, kInteger},
    {v1::OP_INSERT_BITS, kUniform, 4, 4, kInteger},
    {v1::OP_PERMUTE_BYTES, kPermute, 3, 3, kInteger},
    {v1::OP_EQ, kCompare, 2, 2, kNumber | kPointer},
    {v1::OP_NE, kCompare, 2, 2, kNumber | kPointer},
    {v1::OP_LT, kCompare, 2, 2, kFloat},
    {v1::OP_LE, kCompare, 2, 2, kFloat},
    {v1::OP_GT, kCompare, 2, 2, kFloat},
    {v1::OP_GE, kCompare, 2, 2, kFloat},
    {v1::OP_LT_S, kCompare, 2, 2, kBits},
    {v1::OP_LE_S, kCompare, 2, 2, kBits},
    {v1::OP_GT_S, kCompare, 2, 2, kBits},
    {v1::OP_GE_S, kCompare, 2, 2, kBits},
    {v1::OP_LT_U, kCompare, 2, 2, kBits | kPointer},
    {v1::OP_LE_U, kCompare, 2, 2, kBits | kPointer},
    {v1::OP_GT_U, kCompare, 2, 2, kBits | kPointer},
    {v1::OP_GE_U, kCompare, 2, 2, kBits | kPointer},
    {v1::OP_FLOOR, kUniform, 1, 1, kFloat},
    {v1::OP_CEIL, kUniform, 1, 1, kFloat},
    {v1::OP_TRUNC, kUniform, 1, 1, kFloat},
    {v1::OP_ROUND, kUniform, 1, 1, kFloat},
    {v1::OP_ROUND_EVEN, kUniform, 1, 1, kFloat},
    {v1::OP_SQRT, kUniform, 1, 1, kFloat},
    {v1::OP_RSQRT, kUniform, 1, 1, kFloat},
    {v1::OP_CBRT, kUniform, 1, 1, kFloat},
    {v1::OP_EXP, kUniform, 1, 1, kFloat},
    {v1::OP_EXP2, kUniform, 1, 1, kFloat},
    {v1::OP_EXPM1, kUniform, 1, 1, kFloat},
    {v1::OP_LOG, kUniform, 1, 1, kFloat},
    {v1::OP_LOG2, kUniform, 1, 1, kFloat},
    {v1::OP_LOG10, kUniform, 1, 1, kFloat},
    {v1::OP_LOG1P, kUniform, 1, 1, kFloat},
    {v1::OP_SIN, kUniform, 1, 1, kFloat},
    {v1::OP_COS, kUniform, 1, 1, kFloat},
    {v1::OP_TAN, kUniform, 1, 1, kFloat},
    {v1::OP_ASIN, kUniform, 1, 1, kFloat},
    {v1::OP_ACOS, kUniform, 1, 1, kFloat},
    {v1::OP_ATAN, kUniform, 1, 1, kFloat},
    {v1::OP_SINH, kUniform, 1, 1, kFloat},
    {v1::OP_COSH, kUniform, 1, 1, kFloat},
    {v1::OP_TANH, kUniform, 1, 1, kFloat},
    {v1::OP_ERF, kUniform, 1, 1, kFloat},
    {v1::OP_POW, kUniform, 2, 2, kFloat},
    {v1::OP_ATAN2, kUniform, 2, 2, kFloat},
    {v1::OP_CONVERT, kConvert, 1, 1, 0, kType, kEncoding},
    {v1::OP_CONVERT_S, kConvertInteger, 1, 1, 0, kType},
    {v1::OP_CONVERT_U, kConvertInteger, 1, 1, 0, kType},
    {v1::OP_BITCAST, kBitcast, 1, 1, 0, kType},
    {v1::OP_BUILD, kBuild, 0, kAny, 0, kType},
    {v1::OP_EXTRACT, kExtract, 1, 2, 0, 0, kIndices},
    {v1::OP_INSERT, kInsert, 2, 3, 0, 0, kIndices},
    {v1::OP_SHUFFLE, kShuffle, 2, 2, 0, kIndices},
    {v1::OP_REDUCE, kReduce, 1, 1, 0, kCombine},
    {v1::OP_ALLOCATE, kAllocate, 0, 1, 0, kType, kAccess},
    {v1::OP_ELEMENT, kElement, 2, 2, 0, kType, kNoOverflow},
    {v1::OP_FIELD, kField, 1, 1, 0, kType | kIndices},
    {v1::OP_LOAD, kLoad, 1, 1, 0, kType, kAccess},
    {v1::OP_STORE, kStore, 2, 2, 0, 0, kAccess},
    {v1::OP_ATOMIC, kAtomic, 2, 2, kArithmetic, kCombine | kAccess},
    {v1::OP_EXCHANGE, kAtomic, 2, 2, kArithmetic, kAccess},
    {v1::OP_COMPARE_EXCHANGE, kAtomic, 3, 3, kInteger, kAccess},
    {v1::OP_FENCE, kFence, 0, 0, 0, kAccess},
    {v1::OP_COPY_START, kCopy, 2, 2, 0, kType, kAccess},
    {v1::OP_COPY_COMMIT, kBarrier},
    {v1::OP_COPY_WAIT, kBarrier, 0, 0, 0, 0, kPending},
    {v1::OP_MATRIX_LOAD, kMatrixLoad, 2, 2, 0, kType, kAccess | kByColumns},
    {v1::OP_MATRIX_STORE, kMatrixStore, 3, 3, 0, 0, kAccess | kByColumns},
    {v1::OP_MATRIX_MULTIPLY, kMatrixMultiply, 3, 3},
    {v1::OP_THREAD_ID, kReadI32, 0, 0, 0, kAxis},
    {v1::OP_BLOCK_ID, kReadI32, 0, 0, 0, kAxis},
    {v1::OP_BLOCK_SIZE, kReadI32, 0, 0, 0, kAxis},
    {v1::OP_GRID_SIZE, kReadI32, 0, 0, 0, kAxis},
    {v1::OP_LANE_ID, kReadI32},
    {v1::OP_WAVE_SIZE, kReadI32},
    {v1::OP_CLOCK, kReadI64},
    {v1::OP_BARRIER, kBarrier},
    {v1::OP_WAVE_BARRIER, kBarrier, 0, 1},
    {v1::OP_WAVE_BALLOT, kBallot, 1, 2},
    {v1::OP_WAVE_ANY, kVote, 1, 2},
    {v1::OP_WAVE_ALL, kVote, 1, 2},
    {v1::OP_WAVE_SHUFFLE, kWaveShuffle, 2, 3},
    {v1::OP_WAVE_SHUFFLE_UP, kWaveShuffle, 2, 3},
    {v1::OP_WAVE_SHUFFLE_DOWN, kWaveShuffle, 2, 3},
    {v1::OP_WAVE_SHUFFLE_XOR, kWaveShuffle, 2, 3},
    {v1::OP_WAVE_REDUCE, kWaveCombine, 1, 2, 0, kCombine},
    {v1::OP_WAVE_SCAN, kWaveCombine, 1, 2, 0, kCombine},
    {v1::OP_CALL, kCall, 1, kAny, 0, 0, kType},
    {v1::OP_PRINT, kPrint, 0, kAny, 0, 0, kFormat},
    {v1::OP_BUILTIN, kBuiltin, 0, kAny, 0, kName, kType},
    {v1::OP_ASSEMBLY, kAssembly, 0, kAny, 0, kCode, kType},
    {v1::OP_BRANCH, kJump, 0, 0, 0, kEdges},
    {v1::OP_BRANCH_IF, kFork, 1, 1, 0, kEdges},
    {v1::OP_BRANCH_IF_TARGET, kFork, 0, 0, 0, kEdges | kCondition},
    {v1::OP_SWITCH, kSwitch, 1, 1, 0, kEdges},
    {v1::OP_RETURN, kReturn, 0, 1},
    {v1::OP_TRAP, kStop},
    {v1::OP_UNREACHABLE, kStop},
};

constexpr auto kRulesByOp = [] {
  std::array<const OpRule*, v1::Op_ARRAYSIZE> rules{};
  for (const OpRule& rule : kRules) rules[rule.op] = &rule;
  return rules;
}();

uint32_t FieldsOf(const Operation& operation) {
  return (operation.has_type() ? kType : 0) |
         (operation.has_constant() ? kValue : 0) |
         (operation.indices().empty() ? 0 : kIndices) |
         (operation.edges().empty() ? 0 : kEdges) |
         (operation.axis() == v1::AXIS_UNSPECIFIED ? 0 : kAxis) |
         (operation.combine() == v1::OP_UNSPECIFIED ? 0 : kCombine) |
         (operation.has_access() ? kAccess : 0) |
         (operation.no_overflow() ? kNoOverflow : 0) |
         (operation.format().empty() ? 0 : kFormat) |
         (operation.builtin().empty() ? 0 : kName) |
         (operation.has_assembly() ? kCode : 0) |
         (operation.has_condition() ? kCondition : 0) |
         (operation.encoding() == v1::ENCODING_UNSPECIFIED ? 0 : kEncoding) |
         (operation.column_major() ? kByColumns : 0) |
         (operation.pending_groups() == 0 ? 0 : kPending);
}

const std::string& FirstOf(uint32_t fields) {
  return Operation::descriptor()
      ->FindFieldByNumber(std::countr_zero(fields))
      ->name();
}

std::string OperandRange(const OpRule& rule) {
  if (rule.max_operands == kAny)
    return "at least " + Counted(rule.min_operands, "operand");
  if (rule.min_operands == rule.max_operands)
    return Counted(rule.min_operands, "operand");
  return Format("{0} or {1} operands", rule.min_operands, rule.max_operands);
}

}  // namespace

const OpRule* RuleOf(v1::Op op) { return kRulesByOp[op]; }

absl::Status CheckShape(const Operation& operation, const OpRule& rule) {
  if (operation.args_size() < rule.min_operands ||
      operation.args_size() > rule.max_operands) {
    return Fault("expected {0}, found {1}", OperandRange(rule),
                 operation.args_size());
  }
  const uint32_t fields = FieldsOf(operation);
  if (const uint32_t unused =
          fields & ~(rule.required_fields | rule.optional_fields)) {
    return Fault("the field '{0}' is set, but this op does not use it",
                 FirstOf(unused));
  }
  if (const uint32_t missing = rule.required_fields & ~fields) {
    return Fault("expected the field '{0}', found none", FirstOf(missing));
  }
  return absl::OkStatus();
}

}  // namespace kiln::ir
