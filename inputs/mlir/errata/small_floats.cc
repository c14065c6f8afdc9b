#include "inputs/mlir/errata/small_floats.h"

#include <cmath>

#include "inputs/mlir/errata/rewriting.h"

namespace kiln::mlir_input {
namespace {

namespace arith = mlir::arith;
using llvm::APFloat;
using mlir::Operation;
using mlir::Type;
using mlir::Value;
using enum arith::CmpIPredicate;

struct Layout {
  explicit Layout(Type type) {
    const llvm::fltSemantics& format =
        llvm::cast<mlir::FloatType>(mlir::getElementTypeOrSelf(type))
            .getFloatSemantics();
    const auto code = [](const APFloat& number) {
      return number.bitcastToAPInt().getZExtValue();
    };
    bits = APFloat::semanticsSizeInBits(format);
    fraction_bits = APFloat::semanticsPrecision(format) - 1;
    bias = 1 - APFloat::semanticsMinExponent(format);
    sign = uint64_t{1} << (bits - 1);
    largest = code(APFloat::getLargest(format));
    nan = APFloat::semanticsHasNaN(format) ? code(APFloat::getQNaN(format))
                                           : largest;
    has_infinity = APFloat::semanticsHasInf(format);
    overflow = has_infinity ? largest + 1 : nan;
  }

  // Then it has one zero, and no other NaN.
  bool MinusZeroIsNan() const { return nan == sign; }

  unsigned bits, fraction_bits;
  int bias;
  bool has_infinity;
  // Codes. What a format lacks is the next best.
  uint64_t sign, largest, nan, overflow;
};

bool IsSmallFloat(Type type) {
  const Type element = mlir::getElementTypeOrSelf(type);
  return element.isFloat() && element.getIntOrFloatBitWidth() <= 8 &&
         llvm::isa<mlir::FloatType, mlir::VectorType>(type);
}

// It has nothing but an exponent.
bool IsScale(Type type) {
  return llvm::isa<mlir::Float8E8M0FNUType>(mlir::getElementTypeOrSelf(type));
}

// With `Op`, to elements of another type.
template <typename Op>
Value Cast(Builder& b, Value value, Type element) {
  return b.createOrFold<Op>(WithElements(value.getType(), element), value);
}

Value ExtendToF32(Builder& b, Value value) {
  const Type f32 = b.getF32Type();
  const Layout to(f32);
  const unsigned bits =
      mlir::getElementTypeOrSelf(value).getIntOrFloatBitWidth();
  const Integer code(
      b, Cast<arith::ExtUIOp>(
             b, Cast<arith::BitcastOp>(b, value, b.getIntegerType(bits)),
             b.getI32Type()));
  const Integer nan = code.Like(to.nan);
  if (IsScale(value.getType())) {
    const Integer least = code.Like(uint64_t{1} << (to.fraction_bits - 1));
    const Integer power =
        code.Is(eq, 0).Choose(least, code << to.fraction_bits);
    return Cast<arith::BitcastOp>(b, code.Is(eq, 255).Choose(nan, power), f32);
  }

  const Layout from(value.getType());
  const Integer size = code & (from.sign - 1);
  const Integer normal =
      (size << (to.fraction_bits - from.fraction_bits)) +
      (uint64_t{1} << to.fraction_bits) * (to.bias - from.bias);
  // Its denormals are normal in f32, so no mode flushes them.
  const Value count = Cast<arith::UIToFPOp>(b, size, f32);
  const int least_exponent =
      1 - from.bias - static_cast<int>(from.fraction_bits);
  const Value denormal = arith::MulFOp::create(
      b, count,
      Splat(b, count.getType(),
            b.getF32FloatAttr(std::ldexp(1.0F, least_exponent))));
  Integer result =
      size.Is(ult, uint64_t{1} << from.fraction_bits)
          .Choose(Cast<arith::BitcastOp>(b, denormal, b.getI32Type()), normal);
  result = (from.MinusZeroIsNan() ? code.Is(eq, from.nan)
                                  : size.Is(ugt, from.largest))
               .Choose(nan, result);
  if (from.has_infinity)
    result = size.Is(eq, from.overflow).Choose(code.Like(to.overflow), result);
  result = result | ((code & from.sign) << (to.bits - from.bits));
  return Cast<arith::BitcastOp>(b, result, f32);
}

// From f32 or f64, with one rounding.
Value Truncate(Builder& b, Value value, Type type, arith::RoundingMode mode) {
  const Layout from(value.getType()), to(type);
  const Integer code(
      b, Cast<arith::BitcastOp>(b, value, b.getIntegerType(from.bits)));
  const Integer size = code & (from.sign - 1), one = code.Like(1);
  const Integer is_negative = code.Is(uge, from.sign);

  // With the exponent moved to the other bias, the result is in the high bits.
  // Below the normal range, the fraction with its leading 1 shifts further.
  const uint64_t least_normal = from.bias + 1 - to.bias;
  const Integer exponent = (size >> from.fraction_bits)
                               .With<arith::MinUIOp>(least_normal)
                               .With<arith::MaxUIOp>(1);
  const Integer exact = size - ((exponent - 1) << from.fraction_bits);
  const Integer shift =
      (code.Like(from.fraction_bits - to.fraction_bits + least_normal) -
       exponent)
          .With<arith::MinUIOp>(from.fraction_bits + 2);
  const Integer unit = one << shift;

  Integer goes_to_zero = is_negative.Like(0), addend = unit - 1;
  switch (mode) {
    case arith::RoundingMode::to_nearest_even:
      addend = (addend >> 1) + ((exact >> shift) & 1);
      break;
    case arith::RoundingMode::to_nearest_away:
      addend = unit >> 1;
      break;
    case arith::RoundingMode::toward_zero:
      goes_to_zero = is_negative.Like(1);
      break;
    case arith::RoundingMode::upward:
      goes_to_zero = is_negative;
      break;
    case arith::RoundingMode::downward:
      goes_to_zero = is_negative ^ 1;
      break;
  }
  const Integer rounded = goes_to_zero.Choose(exact, exact + addend) >> shift;
  const Integer too_large =
      (goes_to_zero & size.Is(ule, from.largest))
          .Choose(code.Like(to.largest), code.Like(to.overflow));
  Integer result = rounded.Is(ugt, to.largest).Choose(too_large, rounded);
  result = size.Is(ugt, from.overflow).Choose(code.Like(to.nan), result);
  const Integer has_sign =
      to.MinusZeroIsNan() ? is_negative & result.Is(ne, 0) : is_negative;
  result = has_sign.Choose(result | to.sign, result);
  return arith::BitcastOp::create(
      b, type, Cast<arith::TruncIOp>(b, result, b.getIntegerType(to.bits)));
}

Value Convert(Builder& b, Value value, Type type, arith::RoundingMode mode) {
  const auto bits = [](Type of) {
    return mlir::getElementTypeOrSelf(of).getIntOrFloatBitWidth();
  };
  if (IsSmallFloat(value.getType())) value = ExtendToF32(b, value);
  if (bits(value.getType()) < 32)
    value = Cast<arith::ExtFOp>(b, value, b.getF32Type());
  if (IsSmallFloat(type)) return Truncate(b, value, type, mode);
  if (value.getType() == type) return value;
  return bits(type) < 32 ? Value(arith::TruncFOp::create(b, type, value))
                         : arith::ExtFOp::create(b, type, value);
}

bool CanExpand(Operation* operation) {
  const llvm::StringRef dialect = operation->getName().getDialectNamespace();
  const auto is_too_wide = [](Type type) {
    const Type element = mlir::getElementTypeOrSelf(type);
    return element.isFloat() && element.getIntOrFloatBitWidth() > 64;
  };
  return (dialect == "arith" || dialect == "math") &&
         (llvm::any_of(operation->getOperandTypes(), IsSmallFloat) ||
          llvm::any_of(operation->getResultTypes(), IsSmallFloat)) &&
         llvm::none_of(operation->getResultTypes(), IsScale) &&
         llvm::none_of(operation->getOperandTypes(), is_too_wide) &&
         !llvm::isa<arith::BitcastOp, arith::ConstantOp, arith::SelectOp,
                    arith::ScalingExtFOp, arith::ScalingTruncFOp>(operation);
}

Results Expand(Builder& b, Operation* operation) {
  if (!CanExpand(operation)) return {};
  auto mode = arith::RoundingMode::to_nearest_even;
  if (auto truncation = llvm::dyn_cast<arith::TruncFOp>(operation))
    mode = truncation.getRoundingmode().value_or(mode);
  if (llvm::isa<arith::ExtFOp, arith::TruncFOp>(operation)) {
    return {Convert(b, operation->getOperand(0),
                    operation->getResult(0).getType(), mode)};
  }
  llvm::SmallVector<Value> operands;
  for (const Value each : operation->getOperands())
    operands.push_back(IsSmallFloat(each.getType()) ? ExtendToF32(b, each)
                                                    : each);
  Operation* wide = b.clone(*operation);
  wide->setOperands(operands);
  Results results;
  for (Value each : wide->getResults()) {
    if (const Type type = each.getType(); IsSmallFloat(type)) {
      each.setType(WithElements(type, b.getF32Type()));
      each = Truncate(b, each, type, mode);
    }
    results.push_back(each);
  }
  return results;
}

}  // namespace

void ExpandSmallFloats(Operation* module) {
  ForEach<Operation*>(module, Expand);
}

}  // namespace kiln::mlir_input
