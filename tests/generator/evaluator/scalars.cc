#include "tests/generator/evaluator/scalars.h"

#include <algorithm>
#include <cmath>

#include "llvm/ADT/APSInt.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace kiln::evaluator {
namespace {

using llvm::APFloat;
using llvm::APInt;
using llvm::Instruction;
namespace Intrinsic = llvm::Intrinsic;

constexpr auto kNearest = llvm::RoundingMode::NearestTiesToEven;

bool Overflows(Checked operation, const APInt& a, const APInt& b) {
  bool overflow = false;
  (void)(a.*operation)(b, overflow);
  return overflow;
}

APFloat Convert(APFloat value, const llvm::fltSemantics& semantics) {
  bool inexact = false;
  value.convert(semantics, kNearest, &inexact);
  return value;
}

APFloat Round(APFloat value, llvm::RoundingMode mode) {
  value.roundToIntegral(mode);
  return value;
}

// One instruction, on scalars that are not poison.
class Operation {
 public:
  Operation(const Instruction& instruction, Findings& findings)
      : instruction_(instruction),
        from_(instruction.getOperand(0)->getType()),
        to_(instruction.getType()),
        findings_(findings) {
    if (auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
      intrinsic_ = call->getIntrinsicID();
    }
  }

  Scalar Apply(llvm::ArrayRef<APInt> x) {
    if (from_->isFPOrFPVectorTy()) return OnFloats(x);
    if (intrinsic_) return IntegerIntrinsic(x);
    if (instruction_.isCast()) return IntegerCast(x[0]);
    if (auto* compare = llvm::dyn_cast<llvm::ICmpInst>(&instruction_)) {
      Promise(compare->hasSameSign(), "samesign",
              x[0].isNegative() == x[1].isNegative());
      return Bit(llvm::ICmpInst::compare(x[0], x[1], compare->getPredicate()));
    }
    return IntegerBinary(x[0], x[1]);
  }

  // One step of a reduction.
  Scalar Combine(const APInt& a, const APInt& b) {
    switch (intrinsic_) {
      case Intrinsic::vector_reduce_add:
        return a + b;
      case Intrinsic::vector_reduce_mul:
        return a * b;
      case Intrinsic::vector_reduce_and:
        return a & b;
      case Intrinsic::vector_reduce_or:
        return a | b;
      case Intrinsic::vector_reduce_xor:
        return a ^ b;
      case Intrinsic::vector_reduce_smin:
        return llvm::APIntOps::smin(a, b);
      case Intrinsic::vector_reduce_smax:
        return llvm::APIntOps::smax(a, b);
      case Intrinsic::vector_reduce_umin:
        return llvm::APIntOps::umin(a, b);
      case Intrinsic::vector_reduce_umax:
        return llvm::APIntOps::umax(a, b);
      default:
        return OnFloats({a, b});
    }
  }

 private:
  std::nullopt_t Unsupported() {
    findings_.unsupported = true;
    findings_.Undefined("an unknown operation");
    return std::nullopt;
  }

  void Promise(bool made, std::string_view flag, bool kept) {
    if (made && !kept) {
      findings_.false_flags.emplace(instruction_.getName(), flag);
    }
  }

  void CheckWrap(bool signed_wrap, bool unsigned_wrap) {
    Promise(instruction_.hasNoSignedWrap(), "nsw", !signed_wrap);
    Promise(instruction_.hasNoUnsignedWrap(), "nuw", !unsigned_wrap);
  }

  APInt Wrapping(Checked with_sign, Checked without, const APInt& a,
                 const APInt& b) {
    bool overflow = false;
    APInt result = (a.*without)(b, overflow);
    CheckWrap(Overflows(with_sign, a, b), overflow);
    return result;
  }

  Scalar Divide(const APInt& a, const APInt& b) {
    const unsigned opcode = instruction_.getOpcode();
    const bool has_sign =
        opcode == Instruction::SDiv || opcode == Instruction::SRem;
    if (b.isZero() || (has_sign && a.isMinSignedValue() && b.isAllOnes())) {
      findings_.Undefined("a division by zero, or one that overflows");
      return std::nullopt;
    }
    APInt rest = has_sign ? a.srem(b) : a.urem(b);
    if (opcode == Instruction::SRem || opcode == Instruction::URem) return rest;
    Promise(instruction_.isExact(), "exact", rest.isZero());
    return has_sign ? a.sdiv(b) : a.udiv(b);
  }

  Scalar IntegerBinary(const APInt& a, const APInt& b) {
    if (instruction_.isIntDivRem()) return Divide(a, b);
    if (instruction_.isShift() && b.uge(a.getBitWidth())) return std::nullopt;
    switch (instruction_.getOpcode()) {
      case Instruction::Add:
        return Wrapping(&APInt::sadd_ov, &APInt::uadd_ov, a, b);
      case Instruction::Sub:
        return Wrapping(&APInt::ssub_ov, &APInt::usub_ov, a, b);
      case Instruction::Mul:
        return Wrapping(&APInt::smul_ov, &APInt::umul_ov, a, b);
      case Instruction::Shl:
        return Wrapping(&APInt::sshl_ov, &APInt::ushl_ov, a, b);
      case Instruction::LShr:
      case Instruction::AShr:
        Promise(instruction_.isExact(), "exact", b.ule(a.countr_zero()));
        return instruction_.isArithmeticShift() ? a.ashr(b) : a.lshr(b);
      case Instruction::And:
        return a & b;
      case Instruction::Or:
        Promise(
            llvm::cast<llvm::PossiblyDisjointInst>(instruction_).isDisjoint(),
            "disjoint", !a.intersects(b));
        return a | b;
      case Instruction::Xor:
        return a ^ b;
      default:
        return Unsupported();
    }
  }

  Scalar IntegerCast(const APInt& a) {
    const unsigned width = ScalarBits(to_);
    if (llvm::isa<llvm::PossiblyNonNegInst>(instruction_)) {
      Promise(instruction_.hasNonNeg(), "nneg", a.isNonNegative());
    }
    switch (instruction_.getOpcode()) {
      case Instruction::Trunc:
        CheckWrap(!a.isSignedIntN(width), !a.isIntN(width));
        return a.trunc(width);
      case Instruction::SExt:
        return a.sext(width);
      case Instruction::ZExt:
      case Instruction::PtrToInt:
      case Instruction::IntToPtr:
      case Instruction::AddrSpaceCast:
        return a.zextOrTrunc(width);
      case Instruction::SIToFP:
      case Instruction::UIToFP: {
        APFloat result(to_->getScalarType()->getFltSemantics());
        result.convertFromAPInt(
            a, instruction_.getOpcode() == Instruction::SIToFP, kNearest);
        return result.bitcastToAPInt();
      }
      default:
        return Unsupported();
    }
  }

  Scalar IntegerIntrinsic(llvm::ArrayRef<APInt> x) {
    const APInt& a = x[0];
    const unsigned width = a.getBitWidth();
    const auto order = [&](bool less) {
      return APInt(ScalarBits(to_), less ? -1 : a != x[1], /*isSigned=*/true);
    };
    switch (intrinsic_) {
      case Intrinsic::smin:
        return llvm::APIntOps::smin(a, x[1]);
      case Intrinsic::smax:
        return llvm::APIntOps::smax(a, x[1]);
      case Intrinsic::umin:
        return llvm::APIntOps::umin(a, x[1]);
      case Intrinsic::umax:
        return llvm::APIntOps::umax(a, x[1]);
      case Intrinsic::scmp:
        return order(a.slt(x[1]));
      case Intrinsic::ucmp:
        return order(a.ult(x[1]));
      case Intrinsic::sadd_sat:
        return a.sadd_sat(x[1]);
      case Intrinsic::uadd_sat:
        return a.uadd_sat(x[1]);
      case Intrinsic::ssub_sat:
        return a.ssub_sat(x[1]);
      case Intrinsic::usub_sat:
        return a.usub_sat(x[1]);
      case Intrinsic::sshl_sat:
        return x[1].ult(width) ? Scalar(a.sshl_sat(x[1])) : std::nullopt;
      case Intrinsic::ushl_sat:
        return x[1].ult(width) ? Scalar(a.ushl_sat(x[1])) : std::nullopt;
      case Intrinsic::fshl:
        return a.concat(x[1]).extractBits(width, width - x[2].urem(width));
      case Intrinsic::fshr:
        return a.concat(x[1]).extractBits(width, x[2].urem(width));
      case Intrinsic::abs:
        if (a.isMinSignedValue() && x[1].isOne()) return std::nullopt;
        return a.abs();
      case Intrinsic::ctlz:
      case Intrinsic::cttz:
        if (a.isZero() && x[1].isOne()) return std::nullopt;
        return APInt(width, intrinsic_ == Intrinsic::ctlz ? a.countl_zero()
                                                          : a.countr_zero());
      case Intrinsic::ctpop:
        return APInt(width, a.popcount());
      case Intrinsic::bswap:
        return a.byteSwap();
      case Intrinsic::bitreverse:
        return a.reverseBits();
      default:
        return Unsupported();
    }
  }

  Scalar ToInteger(const APFloat& a, bool has_sign, bool saturate) {
    llvm::APSInt result(ScalarBits(to_), !has_sign);
    bool exact = false;
    const APFloat::opStatus status =
        a.convertToInteger(result, llvm::RoundingMode::TowardZero, &exact);
    if (status == APFloat::opInvalidOp && !saturate) return std::nullopt;
    return result;
  }

  Scalar OnFloats(llvm::ArrayRef<APInt> x) {
    const bool second_is_integer =
        intrinsic_ == Intrinsic::ldexp || intrinsic_ == Intrinsic::is_fpclass;
    llvm::SmallVector<APFloat, 3> f;
    for (const APInt& bits : x.drop_back(second_is_integer)) {
      CheckFastMath(f.emplace_back(AsFloat(from_, bits)));
    }
    if (!to_->isFPOrFPVectorTy()) return FloatToInteger(f, x.back());
    std::optional<APFloat> result =
        intrinsic_ ? FloatIntrinsic(f, x.back()) : FloatInstruction(f);
    if (!result) return std::nullopt;
    CheckFastMath(*result);
    // An operation may pass a signalling NaN on as it is.
    if (result->isNaN() && std::ranges::any_of(f, &APFloat::isSignaling)) {
      result = APFloat::getSNaN(result->getSemantics());
    }
    return result->bitcastToAPInt();
  }

  void CheckFastMath(const APFloat& a) {
    if (!llvm::isa<llvm::FPMathOperator>(instruction_)) return;
    Promise(instruction_.hasNoNaNs(), "nnan", !a.isNaN());
    Promise(instruction_.hasNoInfs(), "ninf", !a.isInfinity());
  }

  Scalar FloatToInteger(llvm::ArrayRef<APFloat> f, const APInt& last) {
    if (auto* compare = llvm::dyn_cast<llvm::FCmpInst>(&instruction_)) {
      return Bit(llvm::FCmpInst::compare(f[0], f[1], compare->getPredicate()));
    }
    if (instruction_.isCast()) {
      return ToInteger(f[0], llvm::isa<llvm::FPToSIInst>(instruction_),
                       /*saturate=*/false);
    }
    switch (intrinsic_) {
      case Intrinsic::fptosi_sat:
      case Intrinsic::fptoui_sat:
        return ToInteger(f[0], intrinsic_ == Intrinsic::fptosi_sat,
                         /*saturate=*/true);
      case Intrinsic::is_fpclass:
        if (f[0].isNaN() && last[0] != last[1]) return std::nullopt;
        return Bit((last.getZExtValue() & f[0].classify()) != 0);
      default:
        return Unsupported();
    }
  }

  std::optional<APFloat> FloatInstruction(llvm::ArrayRef<APFloat> f) {
    APFloat a = f[0];
    switch (instruction_.getOpcode()) {
      case Instruction::FNeg:
        return -a;
      case Instruction::FAdd:
        return a + f[1];
      case Instruction::FSub:
        return a - f[1];
      case Instruction::FMul:
        return a * f[1];
      case Instruction::FDiv:
        return a / f[1];
      case Instruction::FRem:
        a.mod(f[1]);
        return a;
      case Instruction::FPExt:
      case Instruction::FPTrunc:
        return Convert(a, to_->getScalarType()->getFltSemantics());
      default:
        return Unsupported();
    }
  }

  std::optional<APFloat> FloatIntrinsic(llvm::ArrayRef<APFloat> f,
                                        const APInt& last) {
    APFloat a = f[0];
    const APFloat& b = f.back();
    const bool number_is_open =
        a.isSignaling() || b.isSignaling() ||
        (a.isZero() && b.isZero() && a.isNegative() != b.isNegative());
    switch (intrinsic_) {
      case Intrinsic::fabs:
        return abs(a);
      case Intrinsic::copysign:
        if (b.isNaN()) return std::nullopt;
        return APFloat::copySign(a, b);
      case Intrinsic::canonicalize:
        return a;
      case Intrinsic::fma:
        a.fusedMultiplyAdd(f[1], f[2], kNearest);
        return a;
      case Intrinsic::sqrt:
        // A double has digits enough that rounding twice does no harm.
        return Convert(APFloat(std::sqrt(a.convertToDouble())),
                       a.getSemantics());
      case Intrinsic::ldexp:
        return scalbn(a, last.getSExtValue(), kNearest);
      case Intrinsic::floor:
        return Round(a, llvm::RoundingMode::TowardNegative);
      case Intrinsic::ceil:
        return Round(a, llvm::RoundingMode::TowardPositive);
      case Intrinsic::trunc:
        return Round(a, llvm::RoundingMode::TowardZero);
      case Intrinsic::round:
        return Round(a, llvm::RoundingMode::NearestTiesToAway);
      case Intrinsic::rint:
      case Intrinsic::nearbyint:
      case Intrinsic::roundeven:
        return Round(a, kNearest);
      case Intrinsic::minnum:
      case Intrinsic::vector_reduce_fmin:
        if (number_is_open) return std::nullopt;
        return minnum(a, b);
      case Intrinsic::maxnum:
      case Intrinsic::vector_reduce_fmax:
        if (number_is_open) return std::nullopt;
        return maxnum(a, b);
      case Intrinsic::minimum:
      case Intrinsic::vector_reduce_fminimum:
        return minimum(a, b);
      case Intrinsic::maximum:
      case Intrinsic::vector_reduce_fmaximum:
        return maximum(a, b);
      case Intrinsic::minimumnum:
        return minimumnum(a, b);
      case Intrinsic::maximumnum:
        return maximumnum(a, b);
      case Intrinsic::vector_reduce_fadd:
        return a + b;
      case Intrinsic::vector_reduce_fmul:
        return a * b;
      default:
        return Unsupported();
    }
  }

  const Instruction& instruction_;
  const llvm::Type* from_;
  const llvm::Type* to_;
  Findings& findings_;
  Intrinsic::ID intrinsic_ = Intrinsic::not_intrinsic;
};

}  // namespace

Scalar Apply(const Instruction& instruction, llvm::ArrayRef<APInt> operands,
             Findings& findings) {
  return Operation(instruction, findings).Apply(operands);
}

Scalar Combine(const Instruction& reduction, const APInt& a, const APInt& b,
               Findings& findings) {
  return Operation(reduction, findings).Combine(a, b);
}

}  // namespace kiln::evaluator
