#include "targets/amdgpu/errata/integers.h"

#include <algorithm>

#include "core/rewriting.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"
#include "targets/amdgpu/errata/hiding.h"

namespace kiln::amdgpu {
namespace {

namespace match = llvm::PatternMatch;
namespace intrinsic = llvm::Intrinsic;
using Op = llvm::Instruction;

intrinsic::ID IntrinsicOf(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&value);
  return call != nullptr ? call->getIntrinsicID() : intrinsic::not_intrinsic;
}

unsigned ActiveBits(const llvm::Value& value, const llvm::Instruction& user) {
  return llvm::computeKnownBits(&value, user.getDataLayout())
      .countMaxActiveBits();
}

bool Adds(const llvm::Instruction& instruction) {
  return llvm::is_contained<unsigned>({Op::Add, Op::Sub, Op::GetElementPtr},
                                      instruction.getOpcode());
}

// Whether selection may still see the result as an operand of something else.
bool Computes(const llvm::Instruction& instruction) {
  return instruction.getType()->isIntOrIntVectorTy() &&
         !llvm::isa<llvm::LoadInst, llvm::CmpInst>(instruction);
}

// Whether a word of `value` may be a plain sum or difference when `user` is
// selected.
bool MayHoldSum(const llvm::Value& value, const llvm::Instruction& user,
                bool even_a_link) {
  const auto* source = llvm::dyn_cast<llvm::Instruction>(&value);
  if (source == nullptr || source->getParent() != user.getParent() ||
      llvm::isa<llvm::LoadInst, llvm::PHINode>(source)) {
    return false;
  }
  // A link in a chain of carries stays one while its own carry is needed.
  llvm::WithOverflowInst* link = nullptr;
  if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(source))
    link = llvm::dyn_cast<llvm::WithOverflowInst>(part->getOperand(0));
  return link == nullptr || even_a_link || link->isSigned() ||
         link->hasOneUse() || link->getBinaryOp() == Op::Mul ||
         llvm::isa<llvm::Constant>(link->getLHS()) ||
         llvm::isa<llvm::Constant>(link->getRHS());
}

bool PermutesBytes(const llvm::Value& value) {
  return llvm::is_contained<intrinsic::ID>(
      {intrinsic::bswap, intrinsic::fshl, intrinsic::fshr,
       intrinsic::amdgcn_perm},
      IntrinsicOf(value));
}

// Whether selection may make an arithmetic shift by whole bytes of it.
bool MayShiftSignByBytes(const llvm::Instruction& instruction) {
  const auto is_moved = [](const llvm::Value* value) {
    const auto* source = llvm::dyn_cast<llvm::Instruction>(value);
    return source != nullptr &&
           (source->isShift() || source->isCast() || MovesElements(*source));
  };
  const llvm::APInt* amount = nullptr;
  switch (instruction.getOpcode()) {
    case Op::AShr:
      if (!match::match(instruction.getOperand(1), match::m_APInt(amount)))
        return llvm::isa<llvm::Constant>(instruction.getOperand(1));
      return amount->urem(8) == 0 || is_moved(instruction.getOperand(0));
    case Op::SDiv:
      return llvm::isa<llvm::Constant>(instruction.getOperand(1));
    case Op::SExt:
      return instruction.getOperand(0)->getType()->getScalarSizeInBits() >= 8 &&
             is_moved(instruction.getOperand(0));
    default:
      return IntrinsicOf(instruction) == intrinsic::amdgcn_sbfe;
  }
}

bool IsByte(const llvm::Value& value, const llvm::Instruction& user) {
  return ActiveBits(value, user) <= 8 ||
         llvm::ComputeMaxSignificantBits(&value, user.getDataLayout()) <= 8;
}

// LLVM takes a factor for a byte if it can trace its first byte to a register,
// and not its second.
bool PassesForByte(const llvm::Value& value, const llvm::Instruction& user,
                   unsigned depth = 0) {
  constexpr unsigned kDeepest = 6;
  if (llvm::isa<llvm::Constant>(value) || depth == kDeepest) return false;
  if (IsByte(value, user) || PermutesBytes(value)) return true;
  const auto* source = llvm::dyn_cast<llvm::Instruction>(&value);
  if (source == nullptr) return false;
  const auto passes = [&] {
    return PassesForByte(*source->getOperand(0), user, depth + 1);
  };
  const llvm::APInt* mask = nullptr;
  switch (source->getOpcode()) {
    case Op::Or:
      return true;
    case Op::And:
      if (!match::match(source->getOperand(1), match::m_APInt(mask)))
        return llvm::isa<llvm::Constant>(source->getOperand(1));
      return mask->countr_one() >= 8 && (mask->countr_one() < 16 || passes());
    case Op::LShr:
    case Op::AShr:
      return llvm::isa<llvm::Constant>(source->getOperand(1)) &&
             llvm::isa<llvm::SExtInst, llvm::AShrOperator>(
                 source->getOperand(0));
    case Op::ZExt:
    case Op::SExt:
    case Op::Trunc:
    case Op::Freeze:
    case Op::ExtractElement:
      return passes();
    default:
      return false;
  }
}

}  // namespace

// masked-multiply-add: the masks of a 24-bit product are dropped as needless,
// and then a 64-bit addition of it becomes v_mad_u64_u32, which reads all 32
// bits (llvm/llvm-project 198729).
void HideMasksOfProduct(llvm::Instruction& instruction) {
  if (IntrinsicOf(instruction) != intrinsic::amdgcn_mul_u24 ||
      !instruction.getType()->isIntegerTy(64) ||
      !Reaches(instruction, Computes, [](const llvm::Instruction& user) {
        return Adds(user) || user.isBitwiseLogicOp() ||
               llvm::isa<llvm::IntrinsicInst>(user);
      })) {
    return;
  }
  llvm::IRBuilder<> b(&instruction);
  for (llvm::Use& factor : llvm::cast<llvm::CallInst>(instruction).args()) {
    llvm::Value* masked = b.CreateAnd(factor, 0xffffff);
    factor.set(llvm::isa<llvm::ConstantInt>(masked) ? masked : Hide(b, masked));
  }
}

// carry-out: (x + y) + 0 + carry becomes x + y + carry, whose carry out differs
// if x + y wraps; so for differences (llvm/llvm-project 204362). Such an
// addition is that of a carry to a word, or the high half of the addition of a
// word to 64 bits.
void HideSumFromCarry(llvm::Instruction& instruction) {
  const bool is_plain =
      instruction.getOpcode() == Op::Add || instruction.getOpcode() == Op::Sub;
  if (!is_plain &&
      !llvm::is_contained<intrinsic::ID>(
          {intrinsic::uadd_with_overflow, intrinsic::usub_with_overflow,
           intrinsic::uadd_sat, intrinsic::usub_sat},
          IntrinsicOf(instruction))) {
    return;
  }
  const unsigned width =
      instruction.getOperand(0)->getType()->getScalarSizeInBits();
  if (width != 64 && (width != 32 || is_plain)) return;
  // The carry of a plain addition is a comparison with an operand, or with 0.
  llvm::SmallVector<llvm::User*> carries;
  for (llvm::User* user : instruction.users()) {
    if (llvm::isa<llvm::ICmpInst>(user) &&
        llvm::any_of(user->operand_values(), [&](llvm::Value* operand) {
          return llvm::is_contained(instruction.operand_values(), operand) ||
                 match::match(operand, match::m_Zero());
        })) {
      carries.push_back(user);
    }
  }
  if (is_plain && carries.empty()) return;
  // Two links merge into one, which replaces the first one's carry. The second
  // stays beside it if its own carry has another use.
  const bool has_shared_carry =
      llvm::any_of(instruction.users(), [](const llvm::User* part) {
        return part->getType()->isIntegerTy(1) && !part->hasOneUse();
      });
  const auto is_short = [&](unsigned operand) {
    return ActiveBits(*instruction.getOperand(operand), instruction) <=
           (width == 64 ? 32 : 1);
  };
  for (const unsigned operand : {0, 1}) {
    llvm::Value* sum = instruction.getOperand(operand);
    if (!MayHoldSum(*sum, instruction, has_shared_carry) || is_short(operand) ||
        !is_short(1 - operand)) {
      continue;
    }
    HideOperand(instruction.getOperandUse(operand));
    for (llvm::User* carry : carries)
      carry->replaceUsesOfWith(sum, instruction.getOperand(operand));
  }
}

// permuted-sign-bytes: where bytes are gathered into v_perm_b32, those that an
// arithmetic shift fills with the sign count as zero (llvm/llvm-project
// 198708).
void HideSignBytes(llvm::Instruction& instruction) {
  const auto moves = [](const llvm::Instruction& user) {
    return (user.isCast() && Computes(user)) || MovesElements(user) ||
           llvm::isa<llvm::FreezeInst>(user) ||
           ((user.isShift() || user.getOpcode() == Op::And) &&
            llvm::isa<llvm::Constant>(user.getOperand(1)));
  };
  const auto gathers = [](const llvm::Instruction& user) {
    if (user.getOpcode() == Op::Add || user.getOpcode() == Op::Xor) {
      return llvm::haveNoCommonBitsSet(user.getOperand(0), user.getOperand(1),
                                       user.getDataLayout());
    }
    return user.getOpcode() == Op::Or || PermutesBytes(user) ||
           (user.getType()->isVectorTy() &&
            user.getType()->getScalarSizeInBits() < 32);
  };
  if (MayShiftSignByBytes(instruction) && Reaches(instruction, moves, gathers))
    HideResult(instruction);
}

// false-dot-product: a sum of products becomes v_dot4 although a factor is
// wider than a byte, or another operation stands in the place of an addition
// (llvm/llvm-project 198412).
void HideFalseDotProduct(llvm::Instruction& instruction) {
  if (instruction.getOpcode() != Op::Mul &&
      IntrinsicOf(instruction) != intrinsic::amdgcn_mul_u24 &&
      IntrinsicOf(instruction) != intrinsic::amdgcn_mul_i24) {
    return;
  }
  const llvm::Value& left = *instruction.getOperand(0);
  const llvm::Value& right = *instruction.getOperand(1);
  if (!PassesForByte(left, instruction) || !PassesForByte(right, instruction))
    return;
  const auto is_false_link = [](const llvm::Instruction& user) {
    return Computes(user) && user.getOpcode() != Op::Add &&
           !MovesElements(user) && Reaches(user, Computes, Adds);
  };
  if (IsByte(left, instruction) && IsByte(right, instruction)
          ? Reaches(instruction, MovesElements, is_false_link)
          : Reaches(instruction, Computes, Adds)) {
    HideResult(instruction);
  }
}

// bit-field-extract: the extraction of an unsigned field at bit 0 is dropped if
// the bits above it are copies of the sign, and the sign bits of a signed field
// are miscounted from a width above 31 (llvm/llvm-project 216310, 182723).
void MendBitFieldExtract(llvm::Instruction& instruction) {
  const intrinsic::ID id = IntrinsicOf(instruction);
  if (id != intrinsic::amdgcn_ubfe && id != intrinsic::amdgcn_sbfe) return;
  const auto* offset =
      llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
  const auto* width =
      llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(2));
  if (width == nullptr) return;
  if (id == intrinsic::amdgcn_sbfe) {
    if (width->getValue().uge(32)) HideResult(instruction);
  } else if (offset != nullptr && offset->getValue().urem(32) == 0) {
    HideOperand(instruction.getOperandUse(0));
  }
}

// shared-logic-operand: the truth table of v_bitop3 can be wrong if its tree of
// operations reaches one of them by two ways (llvm/llvm-project 198556).
void HideSharedLogic(llvm::Instruction& instruction) {
  if (!instruction.isBitwiseLogicOp() || instruction.hasOneUse() ||
      instruction.getType()->isIntOrIntVectorTy(1)) {
    return;
  }
  // A tree of three inputs is small.
  constexpr size_t kMostVisited = 64;
  // By the use of `instruction` that leads to each.
  llvm::SmallMapVector<const llvm::Instruction*, const llvm::Use*, 16> ways;
  ways.insert({&instruction, nullptr});
  for (size_t i = 0; i < std::min(ways.size(), kMostVisited); ++i) {
    const auto [from, start] = ways.begin()[i];
    for (const llvm::Use& use : from->uses()) {
      const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      if (user->getParent() != from->getParent() ||
          !(user->isBitwiseLogicOp() || user->isCast() ||
            llvm::isa<llvm::FreezeInst>(user))) {
        continue;
      }
      const llvm::Use* way = start != nullptr ? start : &use;
      if (ways.insert({user, way}).first->second != way) {
        HideResult(instruction);
        return;
      }
    }
  }
}

// odd-vector-conversion: LLVM cannot select a conversion between vectors of 5
// to 7 floats that it has merged with a load or a store, nor extend a vector
// that has to be lengthened and whose integers have to be widened. It never
// ends on some extensions of a vector of one such integer.
void SplitOddConversion(llvm::Instruction& instruction) {
  auto* conversion = llvm::dyn_cast<llvm::CastInst>(&instruction);
  auto* type = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getType());
  if (conversion == nullptr || type == nullptr) return;
  const uint64_t count = type->getNumElements();
  // Selection merges a truncation into the extension that follows it.
  const auto has_odd_width = [](const llvm::Value* value) {
    for (;; value = llvm::cast<llvm::TruncInst>(value)->getOperand(0)) {
      const unsigned width = value->getType()->getScalarSizeInBits();
      if (width != 1 && (width < 8 || !llvm::isPowerOf2_32(width))) return true;
      if (!llvm::isa<llvm::TruncInst>(value)) return false;
    }
  };
  const bool is_odd =
      llvm::isa<llvm::ZExtInst, llvm::SExtInst>(conversion)
          ? (count == 1 || !llvm::isPowerOf2_64(count)) &&
                has_odd_width(conversion->getOperand(0))
          : llvm::isa<llvm::FPExtInst, llvm::FPTruncInst>(conversion) &&
                count >= 5 && count <= 7;
  if (!is_odd) return;
  llvm::IRBuilder<> b(conversion);
  llvm::Value* result = llvm::PoisonValue::get(type);
  for (uint64_t i = 0; i < count; ++i) {
    llvm::Value* element = b.CreateExtractElement(conversion->getOperand(0), i);
    element =
        b.CreateCast(conversion->getOpcode(), element, type->getElementType());
    // Selection would put the extensions together again.
    if (type->isIntOrIntVectorTy()) element = Hide(b, element);
    result = b.CreateInsertElement(result, element, i);
  }
  conversion->replaceAllUsesWith(result);
  conversion->eraseFromParent();
}

// odd-elements-across-blocks: a vector is packed into words on its way to
// another block. If its elements do not divide a word, that is done by a
// bitcast between unlike sizes, or by one that meets packed-vector.
void RepackOddElements(llvm::Instruction& instruction) {
  const auto is_odd = [](const llvm::Type* type) {
    return type->isVectorTy() && type->isIntOrIntVectorTy() &&
           type->getScalarSizeInBits() != 1 &&
           (type->getScalarSizeInBits() < 8 ||
            !llvm::isPowerOf2_32(type->getScalarSizeInBits()));
  };
  auto* cast = llvm::dyn_cast<llvm::BitCastInst>(&instruction);
  if (cast == nullptr ||
      !(is_odd(cast->getSrcTy()) || is_odd(cast->getDestTy())))
    return;
  llvm::IRBuilder<> b(cast);
  Replace(*cast, ShiftBits(b, cast->getOperand(0), cast->getDestTy()));
}

// leading-zeros-or-minus-one: a choice between the leading zeros of a short
// integer and -1 becomes v_ffbh, which counts those of 32 bits.
void HideLeadingZeros(llvm::Instruction& instruction) {
  if (IntrinsicOf(instruction) == intrinsic::ctlz &&
      instruction.getType()->getScalarSizeInBits() < 32 &&
      Reaches(instruction, Computes, [](const llvm::Instruction& user) {
        return llvm::isa<llvm::SelectInst>(user) || user.getOpcode() == Op::Or;
      })) {
    HideResult(instruction);
  }
}

// count-of-zero-in-vector: elements are packed as if the count of a zero, which
// is poison, were small. It is -1, and so spoils its neighbours.
void DefineCountOfZero(llvm::Instruction& instruction) {
  if (!llvm::is_contained<intrinsic::ID>({intrinsic::ctlz, intrinsic::cttz},
                                         IntrinsicOf(instruction)))
    return;
  const auto packs = [](const llvm::Instruction& user) {
    return user.getType()->isVectorTy() &&
           user.getType()->getScalarSizeInBits() < 32;
  };
  if (packs(instruction) || Reaches(instruction, Computes, packs))
    instruction.setOperand(
        1, llvm::ConstantInt::getFalse(instruction.getContext()));
}

// short-atomic-with-zero: an atomic or, xor or subtraction of 0 becomes an
// addition, which is then not widened to a word and cannot be selected.
void HideZeroOfShortAtomic(llvm::Instruction& instruction) {
  auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  if (update != nullptr && update->getType()->getScalarSizeInBits() < 32 &&
      match::match(update->getValOperand(), match::m_ZeroInt())) {
    HideOperand(update->getOperandUse(1));
  }
}

}  // namespace kiln::amdgpu
