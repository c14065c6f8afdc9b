#include "inputs/kiln_ir/value_rules.h"

#include <algorithm>
#include <vector>

#include "core/byte_floats.h"
#include "core/status_macros.h"
#include "inputs/kiln_ir/constants.h"
#include "inputs/kiln_ir/spelling.h"

namespace kiln::ir {
namespace {

uint64_t TotalBits(const Type& number) {
  return number.bits * std::max<uint64_t>(number.length, 1);
}

ResultType CheckSameLength(const Use& use) {
  const uint64_t length = use.operands[0]->length;
  if (use.type->length == length) return use.type;
  return use.TypeMismatch(
      length == 0 ? "a scalar, like the operand"
                  : Format("a vector of {0}, like the operand", length));
}

ResultType CheckConvertByteFloat(const Use& use) {
  if (FloatFormatOf(use.operation.encoding()) == nullptr) {
    return Fault(
        "expected the encoding of an 8-bit float, found {0}; integers take "
        "OP_CONVERT_S or OP_CONVERT_U",
        v1::Encoding_Name(use.operation.encoding()));
  }
  if (use.operands[0]->scalar == v1::SCALAR_I8) {
    if (!use.type->Is(kFloat)) return use.TypeMismatch("a float");
  } else if (!use.operands[0]->Is(kFloat)) {
    return use.Mismatch(0, "a float or an i8, since there is an encoding");
  } else if (use.type->scalar != v1::SCALAR_I8) {
    return use.TypeMismatch("an i8, since there is an encoding");
  }
  return CheckSameLength(use);
}

}  // namespace

ResultType CheckConstantOp(const Use& use) {
  std::vector<const Symbol*> globals;
  KILN_RETURN_IF_ERROR(
      CheckConstant(use.operation.constant(), *use.type, use.symbols, globals));
  return use.type;
}

ResultType CheckSelect(const Use& use) {
  const Type* type = use.operands[1];
  const bool by_element = use.operands[0]->IsVector() && type->IsVector();
  KILN_RETURN_IF_ERROR(use.Expect(
      0, use.types.Number(v1::SCALAR_I1, by_element ? type->length : 0)));
  KILN_RETURN_IF_ERROR(use.Expect(2, type));
  return type;
}

ResultType CheckUniform(const Use& use) {
  const Type* type = use.operands[0];
  KILN_RETURN_IF_ERROR(use.ExpectKinds(0, use.rule.kinds));
  for (size_t i = 1; i < use.operands.size(); ++i)
    KILN_RETURN_IF_ERROR(use.Expect(i, type));
  if (use.operation.no_overflow() && type->Is(kFloat))
    return use.Mismatch(0, "an integer, for no_overflow");
  return type;
}

ResultType CheckMultiply(const Use& use) {
  KILN_ASSIGN_OR_RETURN(const Type* type, CheckUniform(use));
  if (type->bits > 64) return use.Mismatch(0, "an integer of 8 to 64 bits");
  if (use.rule.signature == Signature::kMultiplyHigh) return type;
  if (type->IsVector() && type->bits > 32)
    return use.Mismatch(0, "a scalar, or a vector of i8, i16 or i32");
  // The integers are numbered by their width.
  return use.types.Number(static_cast<v1::Scalar>(type->scalar + 1),
                          type->length);
}

ResultType CheckCompare(const Use& use) {
  KILN_ASSIGN_OR_RETURN(const Type* type, CheckUniform(use));
  return use.types.Number(v1::SCALAR_I1, type->length);
}

ResultType CheckConvert(const Use& use) {
  if (use.operation.encoding() != v1::ENCODING_UNSPECIFIED)
    return CheckConvertByteFloat(use);
  const Type& from = *use.operands[0];
  if (!from.Is(kFloat | kPointer)) {
    return use.Mismatch(
        0, "a float or a pointer (integers take OP_CONVERT_S or OP_CONVERT_U)");
  }
  if (from.Is(kFloat)) {
    if (use.type->Is(kFloat)) return CheckSameLength(use);
    return use.TypeMismatch(
        "a float (integers take OP_CONVERT_S or OP_CONVERT_U)");
  }
  if (!use.type->Is(kPointer)) return use.TypeMismatch("a pointer");
  if (use.type == &from || from.space == v1::SPACE_GENERIC ||
      use.type->space == v1::SPACE_GENERIC) {
    return use.type;
  }
  return use.TypeMismatch("a generic pointer, since the operand is a " +
                          from.Name());
}

ResultType CheckConvertInteger(const Use& use) {
  KILN_RETURN_IF_ERROR(use.ExpectKinds(0, kNumber));
  if (!use.type->Is(kNumber)) return use.TypeMismatch("an integer or a float");
  if (use.operands[0]->Is(kFloat) && !use.type->Is(kInteger)) {
    return use.TypeMismatch(
        "an integer of 8 bits or more, since the operand is a float");
  }
  return CheckSameLength(use);
}

ResultType CheckBitcast(const Use& use) {
  const Type& from = *use.operands[0];
  KILN_RETURN_IF_ERROR(use.ExpectKinds(0, kNumber | kPointer));
  if (from.Is(kPointer)) {
    if (use.type != use.types.Number(v1::SCALAR_I64))
      return use.TypeMismatch("i64, since the operand is a pointer");
  } else if (use.type->Is(kPointer)) {
    KILN_RETURN_IF_ERROR(use.Expect(0, v1::SCALAR_I64));
  } else if (TotalBits(*use.type) != TotalBits(from)) {
    return use.TypeMismatch(Format("a number of {0}, like the operand",
                                   Counted(TotalBits(from), "bit")));
  }
  return use.type;
}

ResultType CheckBuild(const Use& use) {
  if (use.type->Is(kMatrix)) {
    if (use.operands.size() != 1) {
      return Fault("expected 1 operand to fill a matrix with, found {0}",
                   use.operands.size());
    }
    KILN_RETURN_IF_ERROR(use.Expect(0, use.type->element));
    return use.type;
  }
  if (use.type->length == 0)
    return use.TypeMismatch("a vector, an array or a struct");
  if (use.operands.size() != use.type->length) {
    return Fault("expected {0} for {1}, found {2}",
                 Counted(use.type->length, "operand"), use.type->Name(),
                 use.operands.size());
  }
  for (size_t i = 0; i < use.operands.size(); ++i)
    KILN_RETURN_IF_ERROR(use.Expect(i, use.type->Part(i)));
  return use.type;
}

ResultType CheckExtractOrInsert(const Use& use) {
  const Type* whole = use.operands[0];
  const bool has_index_operand =
      use.operation.args_size() == use.rule.max_operands;
  if (has_index_operand != use.operation.indices().empty()) {
    return Fault(
        "expected either the field 'indices' or an index operand, found {0}",
        has_index_operand ? "both" : "neither");
  }
  const Type* part = whole->element;
  if (has_index_operand) {
    if (!whole->IsVector())
      return use.Mismatch(0, "a vector, since the index is an operand");
    KILN_RETURN_IF_ERROR(use.Expect(use.operands.size() - 1, v1::SCALAR_I32));
  } else {
    KILN_ASSIGN_OR_RETURN(part, use.Follow(whole));
  }
  if (use.rule.signature == Signature::kExtract) return part;
  KILN_RETURN_IF_ERROR(use.Expect(1, part));
  return whole;
}

ResultType CheckShuffle(const Use& use) {
  const Type* type = use.operands[0];
  if (!type->IsVector()) return use.Mismatch(0, "a vector");
  KILN_RETURN_IF_ERROR(use.Expect(1, type));
  const size_t length = use.operation.indices_size();
  if (length < 2 || length > kMaxVectorLength) {
    return Fault("expected 2 to {0} indices, found {1}", kMaxVectorLength,
                 length);
  }
  for (const uint32_t index : use.operation.indices()) {
    if (index >= 2 * type->length)
      return Fault("expected an index below {0}, found {1}", 2 * type->length,
                   index);
  }
  return use.types.Number(type->scalar, length);
}

absl::Status CheckCombinable(const Use& use) {
  static constexpr v1::Op kCombiners[] = {
      v1::OP_ADD,   v1::OP_MUL,   v1::OP_AND,  v1::OP_OR,
      v1::OP_XOR,   v1::OP_MIN,   v1::OP_MAX,  v1::OP_MIN_S,
      v1::OP_MIN_U, v1::OP_MAX_S, v1::OP_MAX_U};
  const v1::Op combine = use.operation.combine();
  if (!llvm::is_contained(kCombiners, combine)) {
    return Fault(
        "expected combine to be OP_ADD, OP_MUL, OP_AND, OP_OR, OP_XOR, a "
        "minimum or a maximum, found {0}",
        v1::Op_Name(combine));
  }
  return About(v1::Op_Name(combine),
               use.ExpectKinds(0, RuleOf(combine)->kinds));
}

ResultType CheckReduce(const Use& use) {
  if (!use.operands[0]->IsVector()) return use.Mismatch(0, "a vector");
  KILN_RETURN_IF_ERROR(CheckCombinable(use));
  return use.operands[0]->element;
}

}  // namespace kiln::ir
