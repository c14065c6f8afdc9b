#include "inputs/mlir/errata/subgroups.h"

#include <optional>

#include "inputs/mlir/errata/rewriting.h"
#include "inputs/mlir/words.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/Matchers.h"

namespace kiln::mlir_input {
namespace {

namespace arith = mlir::arith;
namespace gpu = mlir::gpu;
using mlir::Operation;
using mlir::Value;

std::optional<uint64_t> Known(Value value) {
  llvm::APInt number;
  if (!mlir::matchPattern(value, mlir::m_ConstantInt(&number)))
    return std::nullopt;
  return number.getZExtValue();
}

Value IsBelow(Builder& builder, Value value, Value limit) {
  return arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, value,
                               limit);
}

Results Rotate(Builder& builder, gpu::RotateOp rotation) {
  const Value lane = LaneId(builder);
  const auto width = static_cast<int32_t>(rotation.getWidth());
  const Value ahead = arith::AddIOp::create(
      builder, lane,
      ConstantWord(builder, static_cast<int32_t>(rotation.getOffset())));
  const Value source =
      arith::AndIOp::create(builder, ahead, ConstantWord(builder, width - 1));
  const Value lanes = ConstantWord(builder, width);
  return {gpu::ShuffleOp::create(builder, rotation.getValue(), source, lanes,
                                 gpu::ShuffleMode::IDX)
              .getShuffleResult(),
          IsBelow(builder, lane, lanes)};
}

Value SourceLane(Builder& builder, gpu::ShuffleOp shuffle, Value lane) {
  switch (shuffle.getMode()) {
    case gpu::ShuffleMode::XOR:
      return arith::XOrIOp::create(builder, lane, shuffle.getOffset());
    case gpu::ShuffleMode::UP:
      return arith::SubIOp::create(builder, lane, shuffle.getOffset());
    case gpu::ShuffleMode::DOWN:
      return arith::AddIOp::create(builder, lane, shuffle.getOffset());
    case gpu::ShuffleMode::IDX:
      return shuffle.getOffset();
  }
}

bool HasRegularWidth(gpu::ShuffleOp shuffle) {
  return llvm::isPowerOf2_64(Known(shuffle.getWidth()).value_or(0));
}

// The wave is cut into segments, each with `width` lanes at its start.
// gpu.all_reduce takes a wave of 64 for two of 32.
Value IsSourceValid(Builder& builder, gpu::ShuffleOp shuffle) {
  const Value width = shuffle.getWidth();
  const Value last_lane =
      HasRegularWidth(shuffle)
          ? Value(
                arith::SubIOp::create(builder, width, ConstantWord(builder, 1)))
          : arith::SelectOp::create(
                builder, IsBelow(builder, width, ConstantWord(builder, 33)),
                ConstantWord(builder, 31), ConstantWord(builder, 63));
  const Value lane = arith::AndIOp::create(builder, LaneId(builder), last_lane);
  return IsBelow(builder, SourceLane(builder, shuffle, lane), width);
}

// Leaves only shuffles of i32 and f32.
Results CutIntoWords(Builder& builder, gpu::ShuffleOp shuffle) {
  const mlir::Type type = shuffle.getValue().getType();
  if (type.isInteger(32) || type.isF32()) return {};
  Value valid;
  const Value result = MapWords(builder, shuffle.getValue(), [&](Value word) {
    auto piece = gpu::ShuffleOp::create(builder, word, shuffle.getOffset(),
                                        shuffle.getWidth(), shuffle.getMode());
    valid = piece.getValid();
    return piece.getShuffleResult();
  });
  return {result, valid};
}

bool IsXorBelow(gpu::ShuffleOp shuffle, uint64_t limit) {
  return shuffle.getMode() == gpu::ShuffleMode::XOR &&
         Known(shuffle.getOffset()).value_or(limit) < limit;
}

Value ReadAcrossHalves(Builder& builder, Value word, Value source,
                       const Vendor& vendor, const ShuffleFaults& faults) {
  if (!faults.whole_wave_intrinsic.empty())
    return CallIntrinsic(builder, faults.whole_wave_intrinsic, {word, source});
  Value result = word;
  for (int32_t number = 0; number < 64; ++number) {
    const Value lane = ConstantWord(builder, number);
    const Value is_source =
        arith::CmpIOp::create(builder, arith::CmpIPredicate::eq, source, lane);
    result = arith::SelectOp::create(
        builder, is_source, vendor.broadcast(builder, word, lane), result);
  }
  return result;
}

Results Mend(Builder& builder, gpu::ShuffleOp shuffle, const Vendor& vendor,
             const ShuffleFaults& faults) {
  const std::optional<uint64_t> width = Known(shuffle.getWidth());
  if (faults.stays_in_halves && width.value_or(64) > 32 &&
      !IsXorBelow(shuffle, 32)) {
    const Value source = SourceLane(builder, shuffle, LaneId(builder));
    const Value result = MapWords(builder, shuffle.getValue(), [&](Value word) {
      return ReadAcrossHalves(builder, word, source, vendor, faults);
    });
    return {result, IsSourceValid(builder, shuffle)};
  }

  const bool is_up = shuffle.getMode() == gpu::ShuffleMode::UP;
  const bool is_widened =
      faults.needs_power_of_two && !HasRegularWidth(shuffle);
  const bool would_swap = faults.swaps_lanes && (is_widened || width == 64) &&
                          shuffle.getMode() == gpu::ShuffleMode::XOR &&
                          !IsXorBelow(shuffle, 16);
  if (is_up || is_widened)
    shuffle.getValid().replaceAllUsesWith(IsSourceValid(builder, shuffle));
  // For NVIDIA, MLIR would count the first 32 - width lanes out.
  if (would_swap || (is_up && (!HasRegularWidth(shuffle) || width < 32))) {
    shuffle.getOffsetMutable().assign(
        SourceLane(builder, shuffle, LaneId(builder)));
    shuffle.setMode(gpu::ShuffleMode::IDX);
  }
  if (is_widened) shuffle.getWidthMutable().assign(ConstantWord(builder, 64));
  return {};
}

}  // namespace

Value LaneId(Builder& builder) {
  return arith::IndexCastOp::create(
      builder, builder.getI32Type(),
      gpu::LaneIdOp::create(builder, /*upperBound=*/nullptr));
}

Value CountThreads(Builder& builder) {
  Value threads = arith::ConstantIndexOp::create(builder, 1);
  for (const auto axis :
       {gpu::Dimension::x, gpu::Dimension::y, gpu::Dimension::z}) {
    threads = arith::MulIOp::create(builder, threads,
                                    gpu::BlockDimOp::create(builder, axis));
  }
  return threads;
}

bool ExpandMissingOperations(Operation* module, const Vendor& vendor,
                             unsigned wave_size) {
  const auto size = [&](Builder& builder, Operation*) -> Results {
    return {arith::ConstantIndexOp::create(builder, wave_size)};
  };
  const auto count = [&](Builder& builder, Operation*) -> Results {
    return {Integer(builder, CountThreads(builder))
                .With<arith::CeilDivUIOp>(wave_size)};
  };
  // AMD's conversion has it, but after a CSE that overlooks divergence.
  const auto broadcast = [&](Builder& builder,
                             gpu::SubgroupBroadcastOp operation) -> Results {
    return {MapWords(builder, operation.getSrc(), [&](Value word) {
      return vendor.broadcast(builder, word, operation.getLane());
    })};
  };
  return ForEach<gpu::SubgroupSizeOp>(module, size) &&
         ForEach<gpu::NumSubgroupsOp>(module, count) &&
         ForEach<gpu::SubgroupBroadcastOp>(module, broadcast) &&
         ForEach<gpu::RotateOp>(module, Rotate);
}

bool MendShuffles(Operation* module, const Vendor& vendor,
                  const ShuffleFaults& faults) {
  return ForEach<gpu::ShuffleOp>(module, CutIntoWords) &&
         ForEach<gpu::ShuffleOp>(
             module, [&](Builder& builder, gpu::ShuffleOp shuffle) {
               return Mend(builder, shuffle, vendor, faults);
             });
}

}  // namespace kiln::mlir_input
