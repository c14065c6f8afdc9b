#include "inputs/kiln_ir/lower/threads.h"

#include "core/words.h"

namespace kiln::lower {
namespace {

using llvm::Value;

// The optional operand after the first `count`.
Value* Mask(const Context& c, Operands x, size_t count) {
  return x.size() > count ? x[count] : c.b.getInt64(~uint64_t{0});
}

Value* Shuffle(const Context& c, v1::Op op, Operands x) {
  Builder& b = c.b;
  Value* amount = b.CreateAnd(x[1], c.target.traits().wave_size - 1);
  const auto move = [&](Value* word) {
    return op == v1::OP_WAVE_SHUFFLE
               ? c.target.Shuffle(b, word, amount, Mask(c, x, 2))
               : c.target.ShuffleRelative(b, op, word, amount, Mask(c, x, 2));
  };
  return MapWords(b, x[0], move);
}

}  // namespace

Value* EmitThreads(const Context& c, const v1::Operation& operation,
                   Operands x) {
  Builder& b = c.b;
  switch (operation.op()) {
    case v1::OP_THREAD_ID:
    case v1::OP_BLOCK_ID:
    case v1::OP_BLOCK_SIZE:
    case v1::OP_GRID_SIZE:
      return c.target.ReadGrid(b, operation.op(),
                               operation.axis() - v1::AXIS_X);
    case v1::OP_LANE_ID:
      return c.target.LaneId(b);
    case v1::OP_WAVE_SIZE:
      return b.getInt32(c.target.traits().wave_size);
    case v1::OP_CLOCK:
      return c.target.Clock(b);
    case v1::OP_BARRIER:
      c.target.Barrier(b);
      return nullptr;
    case v1::OP_WAVE_BARRIER:
      c.target.WaveBarrier(b, Mask(c, x, 0));
      return nullptr;
    case v1::OP_WAVE_BALLOT:
      return c.target.Ballot(b, x[0], Mask(c, x, 1));
    case v1::OP_WAVE_ANY:
      return b.CreateIsNotNull(c.target.Ballot(b, x[0], Mask(c, x, 1)));
    case v1::OP_WAVE_ALL:
      return b.CreateIsNull(
          c.target.Ballot(b, b.CreateNot(x[0]), Mask(c, x, 1)));
    default:
      return Shuffle(c, operation.op(), x);
  }
}

}  // namespace kiln::lower
