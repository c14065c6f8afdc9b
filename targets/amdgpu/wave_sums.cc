#include "targets/amdgpu/wave_sums.h"

#include "core/words.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

namespace kiln::amdgpu {
namespace {

using llvm::APInt;
using llvm::ConstantInt;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

// DPP's controls. A row has 16 lanes.
constexpr unsigned kSameLane = 0xe4;
constexpr unsigned kRowShiftRight = 0x110;
constexpr unsigned kBroadcastLane15 = 0x142;
constexpr unsigned kBroadcastLane31 = 0x143;

constexpr unsigned kAllRows = 0b1111;
constexpr unsigned kOddRows = 0b1010;
constexpr unsigned kUpperRows = 0b1100;

// LLVM knows these too, and makes one instruction of the move and the
// operation.
Value* IdentityOf(v1::Op op, llvm::Type* type) {
  const unsigned bits = type->getScalarSizeInBits();
  switch (op) {
    case v1::OP_MUL:
      return type->isFPOrFPVectorTy() ? llvm::ConstantFP::get(type, 1.0)
                                      : ConstantInt::get(type, 1);
    case v1::OP_AND:
    case v1::OP_MIN_U:
      return llvm::Constant::getAllOnesValue(type);
    case v1::OP_MIN_S:
      return ConstantInt::get(type, APInt::getSignedMaxValue(bits));
    case v1::OP_MAX_S:
      return ConstantInt::get(type, APInt::getSignedMinValue(bits));
    default:
      return llvm::Constant::getNullValue(type);
  }
}

// The lanes in `rows` that `control` gives a source get `value` from there, and
// the others get `otherwise`.
Value* Move(Builder& b, Value* value, Value* otherwise, unsigned control,
            unsigned rows) {
  llvm::SmallVector<Value*> words = ToWords(b, value);
  for (auto [word, old] : llvm::zip(words, ToWords(b, otherwise))) {
    const auto* constant = llvm::dyn_cast<llvm::Constant>(old);
    const bool fills_zero = constant != nullptr && constant->isNullValue();
    word = b.CreateIntrinsic(intrinsic::amdgcn_update_dpp, {b.getInt32Ty()},
                             {old, word, b.getInt32(control), b.getInt32(rows),
                              b.getInt32(0b1111), b.getInt1(fills_zero)});
  }
  return FromWords(b, words, value->getType());
}

// From the last lane of the row that is paired with this one.
Value* FromOtherRow(Builder& b, Value* value) {
  return MapWords(b, value, [&](Value* word) {
    Value* last = b.getInt32(~0U);
    return b.CreateIntrinsic(
        intrinsic::amdgcn_permlanex16, {b.getInt32Ty()},
        {llvm::PoisonValue::get(b.getInt32Ty()), word, last, last, b.getFalse(),
         /*bound_control=*/b.getTrue()});
  });
}

// Between the bits of floats and signed integers in the same order, either way.
Value* FlipNegatives(Builder& b, Value* bits) {
  const unsigned width = bits->getType()->getScalarSizeInBits();
  return b.CreateXor(bits, b.CreateLShr(b.CreateAShr(bits, width - 1), 1));
}

// A step takes one instruction for integers, and four for floats. A NaN becomes
// the identity, which is a NaN again on the way back.
Value* ScanAsIntegers(Builder& b, const WaveOperand& operand,
                      unsigned generation, unsigned wave_size) {
  llvm::Type* type = operand.value->getType();
  llvm::Type* integer =
      type->getWithNewType(b.getIntNTy(type->getScalarSizeInBits()));
  const bool is_min = operand.op == v1::OP_MIN;
  const v1::Op op = is_min ? v1::OP_MIN_S : v1::OP_MAX_S;
  const auto combine = [&](Value* x, Value* y) {
    return b.CreateBinaryIntrinsic(is_min ? intrinsic::smin : intrinsic::smax,
                                   x, y);
  };
  Value* ordered = FlipNegatives(b, b.CreateBitCast(operand.value, integer));
  Value* key = b.CreateSelect(b.CreateFCmpUNO(operand.value, operand.value),
                              IdentityOf(op, integer), ordered);
  Value* keys = ScanWave(b, {op, key, combine}, generation, wave_size);
  return b.CreateBitCast(FlipNegatives(b, keys), type);
}

}  // namespace

Value* ReadLane(Builder& b, Value* value, Value* lane) {
  return MapWords(b, value, [&](Value* word) {
    return b.CreateIntrinsic(intrinsic::amdgcn_readlane, {b.getInt32Ty()},
                             {word, lane});
  });
}

// Values only move to higher lanes, so it does not matter if the last are
// missing.
Value* ScanWave(Builder& b, const WaveOperand& operand, unsigned generation,
                unsigned wave_size) {
  if (operand.op == v1::OP_MIN || operand.op == v1::OP_MAX)
    return ScanAsIntegers(b, operand, generation, wave_size);
  Value* sum = operand.value;
  const auto add = [&](Value* value, unsigned control, unsigned rows) {
    sum = operand.combine(
        Move(b, value, IdentityOf(operand.op, sum->getType()), control, rows),
        sum);
  };
  for (const unsigned distance : {1, 2, 4, 8})
    add(sum, kRowShiftRight + distance, kAllRows);
  if (generation == 9) {
    add(sum, kBroadcastLane15, kOddRows);
    add(sum, kBroadcastLane31, kUpperRows);
    return sum;
  }
  add(FromOtherRow(b, sum), kSameLane, kOddRows);
  if (wave_size == 64)
    add(ReadLane(b, sum, b.getInt32(31)), kSameLane, kUpperRows);
  return sum;
}

}  // namespace kiln::amdgpu
