#include "core/byte_floats.h"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

using llvm::APFloat;
using llvm::Value;

constexpr int kF32FractionBits = 23;
constexpr int kF32Bias = 127;
constexpr uint32_t kF32Infinity = 0x7f800000;
constexpr uint32_t kF32Magnitude = 0x7fffffff;
constexpr uint32_t kSign = 0x80;

uint32_t BitsOf(const APFloat& value) {
  return value.bitcastToAPInt().getZExtValue();
}

// Converts in integer arithmetic, on a float or an i8 or vectors of them.
class Software {
 public:
  Software(Builder& b, const llvm::fltSemantics& format, llvm::Type* shape)
      : b_(b),
        format_(format),
        i32_(shape->getWithNewType(b.getInt32Ty())),
        f32_(shape->getWithNewType(b.getFloatTy())),
        fraction_bits_(static_cast<int>(APFloat::semanticsPrecision(format)) -
                       1),
        least_exponent_(APFloat::semanticsMinExponent(format)),
        dropped_bits_(kF32FractionBits - fraction_bits_),
        rebias_((kF32Bias + least_exponent_ - 1) << kF32FractionBits),
        nan_(BitsOf(APFloat::getNaN(format))) {}

  Value* Encode(Value* value) {
    Value* bits = b_.CreateBitCast(value, i32_);
    Value* magnitude = b_.CreateAnd(bits, kF32Magnitude);
    Value* finite = b_.CreateBinaryIntrinsic(
        llvm::Intrinsic::umin, magnitude,
        Word(BitsOf(APFloat(APFloat::getLargest(format_).convertToFloat()))));

    Value* is_odd = b_.CreateAnd(b_.CreateLShr(finite, dropped_bits_), 1);
    Value* nudged = b_.CreateAdd(
        b_.CreateAdd(finite, Word((1U << (dropped_bits_ - 1)) - 1 - rebias_)),
        is_odd);
    Value* normal = b_.CreateLShr(nudged, dropped_bits_);

    // The last place of this sum is the least denormal, so the addition rounds.
    Value* anchor = Power(least_exponent_ + dropped_bits_);
    Value* sum = b_.CreateFAdd(b_.CreateBitCast(finite, f32_), anchor);
    Value* denormal = b_.CreateSub(b_.CreateBitCast(sum, i32_),
                                   b_.CreateBitCast(anchor, i32_));

    Value* is_denormal = b_.CreateICmpULT(
        finite, b_.CreateBitCast(Power(least_exponent_), i32_));
    Value* code = b_.CreateSelect(is_denormal, denormal, normal);
    Value* result =
        b_.CreateOr(code, b_.CreateAnd(b_.CreateLShr(bits, 24), kSign));
    if (nan_ == kSign) {
      result = b_.CreateSelect(b_.CreateIsNull(code), code, result);
    }
    Value* is_nan = b_.CreateICmpUGT(magnitude, Word(kF32Infinity));
    return b_.CreateTrunc(b_.CreateSelect(is_nan, Word(nan_), result),
                          i32_->getWithNewBitWidth(8));
  }

  Value* Decode(Value* byte) {
    Value* bits = b_.CreateZExt(byte, i32_);
    Value* code = b_.CreateAnd(bits, kSign - 1);
    Value* normal =
        b_.CreateAdd(b_.CreateShl(code, dropped_bits_), Word(rebias_));
    Value* denormal =
        b_.CreateBitCast(b_.CreateFMul(b_.CreateUIToFP(code, f32_),
                                       Power(least_exponent_ - fraction_bits_)),
                         i32_);
    Value* is_denormal = b_.CreateICmpULT(code, Word(1U << fraction_bits_));
    Value* result = b_.CreateSelect(is_denormal, denormal, normal);

    uint32_t last_number = BitsOf(APFloat::getLargest(format_));
    if (APFloat::semanticsHasInf(format_)) {
      Value* is_infinite = b_.CreateICmpEQ(code, Word(++last_number));
      result = b_.CreateSelect(is_infinite, Word(kF32Infinity), result);
    }
    Value* is_nan = nan_ == kSign ? b_.CreateICmpEQ(bits, Word(kSign))
                                  : b_.CreateICmpUGT(code, Word(last_number));
    result = b_.CreateSelect(is_nan, Word(kF32Magnitude), result);
    return b_.CreateBitCast(
        b_.CreateOr(result, b_.CreateShl(b_.CreateAnd(bits, kSign), 24)), f32_);
  }

 private:
  Value* Word(uint32_t bits) const {
    return llvm::ConstantInt::get(i32_, bits);
  }
  Value* Power(int exponent) const {
    return llvm::ConstantFP::get(f32_, std::ldexp(1.0, exponent));
  }

  Builder& b_;
  const llvm::fltSemantics& format_;
  llvm::Type* i32_;
  llvm::Type* f32_;
  int fraction_bits_;
  int least_exponent_;
  int dropped_bits_;
  // What an f32's bits exceed those of the same 8-bit float by, once shifted.
  uint32_t rebias_;
  // In a format without a negative zero, it takes that place.
  uint32_t nan_;
};

// An f32 that rounds to the same 8-bit float. What f32 lacks of an f64's bits
// is folded into the last one that it has.
Value* ToF32(Builder& b, Value* value) {
  llvm::Type* type = value->getType();
  if (type->getScalarSizeInBits() == 64) {
    constexpr uint64_t kLacking = (uint64_t{1} << 29) - 1;
    llvm::Type* i64 = type->getWithNewType(b.getInt64Ty());
    Value* bits = b.CreateBitCast(value, i64);
    Value* carried = b.CreateAdd(b.CreateAnd(bits, kLacking),
                                 llvm::ConstantInt::get(i64, kLacking));
    value = b.CreateBitCast(b.CreateAnd(b.CreateOr(bits, carried), ~kLacking),
                            type);
  }
  return b.CreateFPCast(value, type->getWithNewType(b.getFloatTy()));
}

// Between f32 and i8, either way. Null if the chip has no instruction.
Value* ByPairs(Builder& b, const Lowering& target, Value* value,
               v1::Encoding encoding) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value->getType());
  if (vector == nullptr) {
    Value* pair =
        target.ConvertBytePair(b, b.CreateVectorSplat(2, value), encoding);
    return pair == nullptr ? nullptr
                           : b.CreateExtractElement(pair, uint64_t{0});
  }
  const int length = static_cast<int>(vector->getNumElements());
  Value* result = nullptr;
  for (int i = 0; i < length; i += 2) {
    Value* pair = target.ConvertBytePair(
        b, b.CreateShuffleVector(value, {i, std::min(i + 1, length - 1)}),
        encoding);
    if (pair == nullptr) return nullptr;
    if (result == nullptr) {
      result = llvm::PoisonValue::get(
          vector->getWithNewType(pair->getType()->getScalarType()));
    }
    for (int j = i; j < std::min(i + 2, length); ++j) {
      result =
          b.CreateInsertElement(result, b.CreateExtractElement(pair, j - i), j);
    }
  }
  return result;
}

}  // namespace

const llvm::fltSemantics* FloatFormatOf(v1::Encoding encoding) {
  switch (encoding) {
    case v1::ENCODING_E4M3:
      return &APFloat::Float8E4M3FN();
    case v1::ENCODING_E5M2:
      return &APFloat::Float8E5M2();
    case v1::ENCODING_E4M3_FNUZ:
      return &APFloat::Float8E4M3FNUZ();
    case v1::ENCODING_E5M2_FNUZ:
      return &APFloat::Float8E5M2FNUZ();
    default:
      return nullptr;
  }
}

Value* ConvertByteFloat(Builder& b, const Lowering& target, Value* value,
                        llvm::Type* type, v1::Encoding encoding) {
  const bool encodes = type->isIntOrIntVectorTy();
  if (encodes) value = ToF32(b, value);
  Value* result = ByPairs(b, target, value, encoding);
  if (result == nullptr) {
    Software software(b, *FloatFormatOf(encoding), type);
    result = encodes ? software.Encode(value) : software.Decode(value);
  }
  return encodes ? result : b.CreateFPCast(result, type);
}

}  // namespace kiln
