#include "tests/generator/evaluator/arithmetic.h"

#include "llvm/IR/IntrinsicInst.h"
#include "tests/generator/evaluator/scalars.h"

namespace kiln::evaluator {
namespace {

using llvm::APInt;
using llvm::AtomicRMWInst;
using llvm::Instruction;

// A scalar operand of a vector's operation stands for each lane.
const Scalar& Lane(const Value& value, unsigned lane) {
  return value[value.size() == 1 ? 0 : lane];
}

Value EachLane(const Instruction& instruction,
               llvm::ArrayRef<const Value*> operands, Findings& findings) {
  Value result(operands[0]->size());
  for (unsigned lane = 0; lane < result.size(); ++lane) {
    llvm::SmallVector<APInt, 3> x;
    for (const Value* operand : operands) {
      if (const Scalar& scalar = Lane(*operand, lane)) x.push_back(*scalar);
    }
    if (x.size() == operands.size()) {
      result[lane] = Apply(instruction, x, findings);
    } else if (instruction.isIntDivRem()) {
      findings.Undefined("a division with poison");
    }
  }
  return result;
}

// In order, from the start value if there is one.
Value Reduce(const Instruction& instruction,
             llvm::ArrayRef<const Value*> operands, Findings& findings) {
  Value all;
  for (const Value* operand : operands) all.append(*operand);
  Scalar total = all[0];
  for (const Scalar& next : llvm::drop_begin(all)) {
    total = total && next ? Combine(instruction, *total, *next, findings)
                          : std::nullopt;
  }
  return {total};
}

Value WithOverflow(const llvm::WithOverflowInst& call, const Value& a,
                   const Value& b) {
  const auto pick = [&](Checked with_sign, Checked without) {
    return call.isSigned() ? with_sign : without;
  };
  Checked operation = pick(&APInt::smul_ov, &APInt::umul_ov);
  if (call.getBinaryOp() == Instruction::Add) {
    operation = pick(&APInt::sadd_ov, &APInt::uadd_ov);
  } else if (call.getBinaryOp() == Instruction::Sub) {
    operation = pick(&APInt::ssub_ov, &APInt::usub_ov);
  }
  Value result(2 * a.size());
  for (unsigned lane = 0; lane < a.size(); ++lane) {
    if (!a[lane] || !b[lane]) continue;
    bool overflow = false;
    result[lane] = (*a[lane].*operation)(*b[lane], overflow);
    result[a.size() + lane] = Bit(overflow);
  }
  return result;
}

Value Select(const Value& condition, const Value& yes, const Value& no) {
  Value result(yes.size());
  for (unsigned lane = 0; lane < result.size(); ++lane) {
    if (const Scalar& chosen = Lane(condition, lane)) {
      result[lane] = chosen->isOne() ? yes[lane] : no[lane];
    }
  }
  return result;
}

Value Shuffle(llvm::ArrayRef<int> mask, Value both, const Value& second) {
  both.append(second);
  Value result;
  for (int lane : mask) result.push_back(lane < 0 ? Scalar() : both[lane]);
  return result;
}

// Where a member's scalars start among the aggregate's.
unsigned FirstScalar(const llvm::Type* type, llvm::ArrayRef<unsigned> path) {
  unsigned first = 0;
  for (unsigned index : path) {
    for (unsigned i = 0; i < index; ++i) {
      first += CountScalars(MemberType(type, i));
    }
    type = MemberType(type, index);
  }
  return first;
}

}  // namespace

Value Compute(const Instruction& instruction,
              llvm::ArrayRef<const Value*> operands, Findings& findings) {
  const Value& first = *operands.front();
  const Value& last = *operands.back();
  const llvm::Type* from = instruction.getOperand(0)->getType();
  const llvm::Type* to = instruction.getType();
  switch (instruction.getOpcode()) {
    case Instruction::Freeze:  // Any value would be right for poison.
      return first;
    case Instruction::BitCast:
      return Unpack(to, Pack(from, first));
    case Instruction::Select:
      return Select(first, *operands[1], last);
    case Instruction::ShuffleVector:
      return Shuffle(
          llvm::cast<llvm::ShuffleVectorInst>(instruction).getShuffleMask(),
          first, last);
    case Instruction::ExtractElement:
      if (!last[0] || last[0]->uge(first.size())) return Value(1);
      return {first[last[0]->getZExtValue()]};
    case Instruction::InsertElement: {
      if (!last[0] || last[0]->uge(first.size())) return Value(first.size());
      Value result = first;
      result[last[0]->getZExtValue()] = operands[1]->front();
      return result;
    }
    case Instruction::ExtractValue: {
      const auto& extract = llvm::cast<llvm::ExtractValueInst>(instruction);
      return Value(llvm::ArrayRef(first).slice(
          FirstScalar(from, extract.getIndices()), CountScalars(to)));
    }
    case Instruction::InsertValue: {
      const auto& insert = llvm::cast<llvm::InsertValueInst>(instruction);
      Value result = first;
      llvm::copy(last, result.begin() + FirstScalar(from, insert.getIndices()));
      return result;
    }
    default:
      break;
  }
  if (auto* call = llvm::dyn_cast<llvm::WithOverflowInst>(&instruction)) {
    return WithOverflow(*call, first, last);
  }
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call != nullptr &&
      call->getCalledOperand()->getName().starts_with("llvm.vector.reduce.")) {
    return Reduce(instruction, operands, findings);
  }
  return EachLane(instruction, operands, findings);
}

Scalar Updated(AtomicRMWInst::BinOp operation, const APInt& old,
               const APInt& operand) {
  switch (operation) {
    case AtomicRMWInst::Xchg:
      return operand;
    case AtomicRMWInst::Add:
      return old + operand;
    case AtomicRMWInst::Sub:
      return old - operand;
    case AtomicRMWInst::And:
      return old & operand;
    case AtomicRMWInst::Nand:
      return ~(old & operand);
    case AtomicRMWInst::Or:
      return old | operand;
    case AtomicRMWInst::Xor:
      return old ^ operand;
    case AtomicRMWInst::Max:
      return llvm::APIntOps::smax(old, operand);
    case AtomicRMWInst::Min:
      return llvm::APIntOps::smin(old, operand);
    case AtomicRMWInst::UMax:
      return llvm::APIntOps::umax(old, operand);
    case AtomicRMWInst::UMin:
      return llvm::APIntOps::umin(old, operand);
    case AtomicRMWInst::UIncWrap:
      return old.uge(operand) ? APInt::getZero(old.getBitWidth()) : old + 1;
    case AtomicRMWInst::UDecWrap:
      return old.isZero() || old.ugt(operand) ? operand : old - 1;
    case AtomicRMWInst::USubCond:
      return old.uge(operand) ? old - operand : old;
    case AtomicRMWInst::USubSat:
      return old.usub_sat(operand);
    default:
      return std::nullopt;
  }
}

bool Commutes(AtomicRMWInst::BinOp operation) {
  return llvm::is_contained(
      {AtomicRMWInst::Add, AtomicRMWInst::Sub, AtomicRMWInst::And,
       AtomicRMWInst::Or, AtomicRMWInst::Xor, AtomicRMWInst::Max,
       AtomicRMWInst::Min, AtomicRMWInst::UMax, AtomicRMWInst::UMin},
      operation);
}

}  // namespace kiln::evaluator
