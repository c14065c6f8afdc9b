// Matrices that a warp holds. In each register of a fragment, four lanes share
// a row of a tile of 8 rows.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "tests/interpreter/matrix.h"
#include "tests/interpreter/ptx/forms.h"
#include "tests/interpreter/ptx/thread.h"

namespace kiln::interpreter::ptx {
namespace {

Element ElementOf(Type type) {
  if (type.IsFloat()) return {type.Bits(), type.format};
  return {.bits = type.Bits(), .is_signed = type.IsSigned()};
}

// The registers go down `tiles` tiles, and then on along k.
Factor Gather(absl::Span<Thread> warp, const Operand& registers, Type type,
              int tiles) {
  Factor factor = {};
  const Element element = ElementOf(type);
  const int in_word = 32 / element.bits;
  for (const Thread& thread : warp) {
    for (int r = 0; const Operand& each : registers.elements) {
      const int line = r % tiles * 8 + thread.Lane() / 4;
      const int first = (r / tiles * 4 + thread.Lane() % 4) * in_word;
      for (int i = 0; i < in_word; ++i)
        factor[line][first + i] = element.Read(thread.Read(each, kU32), i);
      ++r;
    }
  }
  return factor;
}

void Multiply(absl::Span<Thread> warp, const Instruction& at) {
  const auto& types = at.op->types;
  const int count = static_cast<int>(at.operands[0].elements.size());
  const Factor a = Gather(warp, at.operands[1], types[1], count / 2);
  const Factor b = Gather(warp, at.operands[2], types[2], 1);
  const Element sum = ElementOf(types[0]);
  for (Thread& thread : warp) {
    std::array<double, 4> results;
    for (int i = 0; i < count; ++i) {
      results[i] =
          sum.Read(thread.Read(at.operands[3].elements[i], types[3]), 0) +
          Dot(a, i / 2 * 8 + thread.Lane() / 4, b,
              thread.Lane() % 4 * 2 + i % 2);
    }
    for (int i = 0; i < count; ++i) {
      if (at.op->Has("satfinite"))
        results[i] = std::clamp<double>(results[i], INT32_MIN, INT32_MAX);
      thread.Write(at.operands[0].elements[i], kU32, sum.Write(results[i]));
    }
  }
}

// Eight lanes give the addresses of the rows of each tile.
void LoadMatrix(absl::Span<Thread> warp, const Instruction& at) {
  const auto& results = at.operands[0].elements;
  std::array<std::array<uint16_t, 8>, kWarpSize> rows;
  for (size_t i = 0; i < 8 * results.size(); ++i) {
    const uint64_t address = warp[i].Address(at.operands[1], at.op->space);
    std::memcpy(&rows[i],
                warp[i].Find(at.op->space, address, 16, Access::kLoad), 16);
  }
  for (Thread& thread : warp) {
    for (size_t tile = 0; tile < results.size(); ++tile) {
      const auto element = [&](int i) -> uint32_t {
        const int row = thread.Lane() / 4;
        const int column = thread.Lane() % 4 * 2 + i;
        return at.op->Has("trans") ? rows[8 * tile + column][row]
                                   : rows[8 * tile + row][column];
      };
      thread.Write(results[tile], kU32, element(1) << 16 | element(0));
    }
  }
}

// clang-format off
constexpr Form kForms[] = {
    {"mma sync aligned m16n8k8|m16n8k16 row col f32 f16|bf16 f16|bf16 f32", "xxxx", Multiply},
    {"mma sync aligned m8n8k16|m16n8k16|m16n8k32 row col satfinite? s32 BYTE BYTE s32", "xxxx", Multiply},
    {"mma sync aligned m16n8k32 row col f32 e4m3|e5m2 e4m3|e5m2 f32", "xxxx", Multiply},
    {"ldmatrix sync aligned m8n8 x1|x2|x4 trans? SHARED? b16", "xx", LoadMatrix},
};
// clang-format on

}  // namespace

absl::Span<const Form> MatrixForms() { return kForms; }

}  // namespace kiln::interpreter::ptx
