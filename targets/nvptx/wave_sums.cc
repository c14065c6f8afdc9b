#include "targets/nvptx/wave_sums.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "core/kernels.h"
#include "core/words.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

namespace kiln::nvptx {
namespace {

using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

constexpr unsigned kLanes = 32;

struct ReduxRow {
  v1::Op op;
  intrinsic::ID id;
};

constexpr ReduxRow kRedux[] = {
    {v1::OP_ADD, intrinsic::nvvm_redux_sync_add},
    {v1::OP_AND, intrinsic::nvvm_redux_sync_and},
    {v1::OP_OR, intrinsic::nvvm_redux_sync_or},
    {v1::OP_XOR, intrinsic::nvvm_redux_sync_xor},
    {v1::OP_MIN_S, intrinsic::nvvm_redux_sync_min},
    {v1::OP_MAX_S, intrinsic::nvvm_redux_sync_max},
    {v1::OP_MIN_U, intrinsic::nvvm_redux_sync_umin},
    {v1::OP_MAX_U, intrinsic::nvvm_redux_sync_umax},
    {v1::OP_MIN, intrinsic::nvvm_redux_sync_fmin},
    {v1::OP_MAX, intrinsic::nvvm_redux_sync_fmax},
};

struct Shuffled {
  Value* value;
  // The lane that was read is within the bound.
  Value* is_inside;
};

Shuffled Shuffle(Builder& b, intrinsic::ID mode, Value* value,
                 unsigned distance, Value* bound) {
  Value* is_inside = nullptr;
  value = MapWords(b, value, [&](Value* word) {
    Value* both = b.CreateIntrinsic(
        mode, {b.getInt32(~0U), word, b.getInt32(distance), bound});
    is_inside = b.CreateExtractValue(both, 1);
    return b.CreateExtractValue(both, 0);
  });
  return {value, is_inside};
}

// Each lane combines its value with those of the lanes from there to `bound`.
Value* Sweep(Builder& b, const WaveOperand& operand, intrinsic::ID mode,
             Value* bound) {
  Value* sum = operand.value;
  for (unsigned distance = 1; distance < kLanes; distance *= 2) {
    const auto [other, is_inside] = Shuffle(b, mode, sum, distance, bound);
    sum = b.CreateSelect(is_inside, operand.combine(other, sum), sum);
  }
  return sum;
}

bool HasWholeWarps(const llvm::Function& function) {
  const std::vector<uint32_t> block =
      NumbersInAttribute(function, "nvvm.reqntid");
  return std::accumulate(block.begin(), block.end(), 1U, std::multiplies()) %
             kLanes ==
         0;
}

}  // namespace

Value* Redux(Builder& b, const Lowering& target, const WaveOperand& operand,
             Value* members) {
  llvm::Type* type = operand.value->getType();
  const auto* row = std::ranges::find(kRedux, operand.op, &ReduxRow::op);
  if (row == std::end(kRedux)) return nullptr;
  if (type->isFloatTy() && operand.op != v1::OP_ADD &&
      target.HasFeature("sm_100f") == true) {
    return b.CreateIntrinsic(row->id, {operand.value, members});
  }
  if (!type->isIntegerTy() || type->getIntegerBitWidth() > 32 ||
      target.HasFeature("sm_80") != true) {
    return nullptr;
  }
  // Extending by the sign keeps the unsigned order too.
  Value* word = b.CreateSExt(operand.value, b.getInt32Ty());
  return b.CreateTrunc(b.CreateIntrinsic(row->id, {word, members}), type);
}

Value* ReduceByShuffles(Builder& b, const WaveOperand& operand) {
  Value* last = b.getInt32(kLanes - 1);
  const auto of_first_lane = [&](Value* value) {
    return Shuffle(b, intrinsic::nvvm_shfl_sync_idx_i32p, value, 0, last).value;
  };
  if (HasWholeWarps(*b.GetInsertBlock()->getParent())) {
    Value* sum = operand.value;
    for (unsigned distance = 1; distance < kLanes; distance *= 2) {
      sum = operand.combine(sum, Shuffle(b, intrinsic::nvvm_shfl_sync_bfly_i32p,
                                         sum, distance, last)
                                     .value);
    }
    // Where a step is fused with a product before it, the lanes round unlike.
    const bool rounds = sum->getType()->isFPOrFPVectorTy() &&
                        (operand.op == v1::OP_ADD || operand.op == v1::OP_MUL);
    return rounds ? of_first_lane(sum) : sum;
  }
  Value* lanes = b.CreateIntrinsic(intrinsic::nvvm_vote_ballot_sync,
                                   {b.getInt32(~0U), b.getTrue()});
  Value* sums = Sweep(b, operand, intrinsic::nvvm_shfl_sync_down_i32p,
                      b.CreateIntrinsic(intrinsic::nvvm_flo_u, {b.getInt32Ty()},
                                        {lanes, b.getFalse()}));
  return of_first_lane(sums);
}

Value* ScanByShuffles(Builder& b, const WaveOperand& operand) {
  return Sweep(b, operand, intrinsic::nvvm_shfl_sync_up_i32p, b.getInt32(0));
}

}  // namespace kiln::nvptx
