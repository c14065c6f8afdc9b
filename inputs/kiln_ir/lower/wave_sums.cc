#include "inputs/kiln_ir/lower/wave_sums.h"

#include <algorithm>

#include "core/words.h"
#include "inputs/kiln_ir/lower/arithmetic.h"

namespace kiln::lower {
namespace {

using llvm::ConstantInt;
using llvm::Value;

// Works among any set of lanes, with shuffles alone.
class AmongLanes {
 public:
  AmongLanes(const Context& c, Value* mask)
      : c_(c),
        b_(c.b),
        mask_(mask != nullptr ? mask : b_.getInt64(~uint64_t{0})),
        members_(b_.CreateTrunc(c.target.Ballot(b_, b_.getTrue(), mask_),
                                b_.getIntNTy(std::max(WaveSize(), 32U)))) {}

  // Each lane knows the last lane that its sum lacks. It takes over that lane's
  // sum and knowledge, which doubles the stretch that it has.
  Value* Scan(const WaveOperand& operand) const {
    Value* self = c_.target.LaneId(b_);
    Value* one = ConstantInt::get(members_->getType(), 1);
    Value* below = b_.CreateSub(
        b_.CreateShl(one, b_.CreateZExt(self, members_->getType())), one);
    Value* lacking = Highest(b_.CreateAnd(members_, below));
    Value* sum = operand.value;
    for (unsigned stretch = 1; stretch < WaveSize(); stretch *= 2) {
      Value* is_done = b_.CreateIsNeg(lacking);
      Value* source = b_.CreateSelect(is_done, self, lacking);
      sum = b_.CreateSelect(is_done, sum,
                            operand.combine(Read(sum, source), sum));
      if (2 * stretch < WaveSize()) lacking = Read(lacking, source);
    }
    return sum;
  }

  Value* ReadLast(Value* value) const { return Read(value, Highest(members_)); }

 private:
  unsigned WaveSize() const { return c_.target.traits().wave_size; }

  // -1 for no lanes.
  Value* Highest(Value* lanes) const {
    Value* zeros =
        b_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, lanes, b_.getFalse());
    return b_.CreateSub(b_.getInt32(lanes->getType()->getIntegerBitWidth() - 1),
                        b_.CreateTrunc(zeros, b_.getInt32Ty()));
  }

  Value* Read(Value* value, Value* lane) const {
    return MapWords(b_, value, [&](Value* word) {
      return c_.target.Shuffle(b_, word, lane, mask_);
    });
  }

  const Context& c_;
  Builder& b_;
  Value* mask_;
  Value* members_;
};

}  // namespace

Value* EmitWaveSum(const Context& c, const v1::Operation& operation,
                   Operands x) {
  const v1::Op op = operation.combine();
  const auto combine = [&](Value* earlier, Value* later) {
    return EmitArithmetic(c.b, c.target, op, {earlier, later});
  };
  const WaveOperand operand{op, x[0], combine};
  Value* mask = x.size() > 1 ? x[1] : nullptr;
  const bool reduces = operation.op() == v1::OP_WAVE_REDUCE;
  if (Value* own = reduces           ? c.target.Reduce(c.b, operand, mask)
                   : mask == nullptr ? c.target.Scan(c.b, operand)
                                     : nullptr) {
    return own;
  }
  const AmongLanes lanes(c, mask);
  Value* sums = lanes.Scan(operand);
  return reduces ? lanes.ReadLast(sums) : sums;
}

}  // namespace kiln::lower
