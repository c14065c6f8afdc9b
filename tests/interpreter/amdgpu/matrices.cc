// MFMA and WMMA with 16 x 16 results.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Regex.h"
#include "tests/interpreter/amdgpu/instructions.h"
#include "tests/interpreter/matrix.h"

namespace kiln::interpreter::amdgpu {
namespace {

Element ElementNamed(llvm::StringRef name, const Chip& chip, bool is_signed) {
  if (name == "f16") return {16, FloatFormat::kF16};
  if (name == "bf16") return {16, FloatFormat::kBf16};
  if (name.starts_with("i")) return {.bits = 8, .is_signed = is_signed};
  return {8, chip.ByteFormat(name == "fp8")};
}

// The index k of a lane's element number `i`, of `count`.
int DepthOf(const Wave& wave, int lane, int i, int count, int bits) {
  const int row = lane / 16;
  if (wave.chip.generation == 11) return i;
  if (wave.chip.generation == 9) return row * count + i;
  if (bits == 16) return i / 4 * 8 + row * 4 + i % 4;
  return row % 2 * 8 + row / 2 * 4 + i;
}

// The row of the result that a lane has in its register number `r`.
int RowOf(const Wave& wave, int lane, int r) {
  const int row = lane / 16;
  if (wave.chip.generation == 9) return row * 4 + r;
  if (wave.chip.generation == 11) return r * (wave.size / 16) + row;
  return row % 2 * 8 + row / 2 * 4 + r;
}

Factor Gather(Wave& wave, const Operand& operand, const Element& element) {
  Factor factor = {};
  const int in_word = 32 / element.bits;
  const int count = operand.dwords * in_word;
  for (int i = 0; i < count; ++i) {
    const Lanes<uint32_t>& words = wave.Vector(operand.index + i / in_word);
    for (int lane = 0; lane < wave.size; ++lane) {
      if (wave.chip.generation == 11 && words[lane] != words[lane % 16])
        wave.Fault("the rows of lanes do not hold the same matrix");
      factor[lane % 16][DepthOf(wave, lane, i, count, element.bits)] =
          element.Read(words[lane], i % in_word);
    }
  }
  return factor;
}

void Multiply(Wave& wave, const std::vector<Operand>& operands,
              const Element& of_a, const Element& of_b) {
  if (wave.Exec() != Ones(wave.size)) wave.Fault("this takes a whole wave");
  const Factor a = Gather(wave, operands[1], of_a);
  const Factor b = Gather(wave, operands[2], of_b);
  const Element sum = of_a.format ? Element{32, FloatFormat::kF32} : Element();
  std::vector<Lanes<uint32_t>> results(operands[0].dwords);
  for (int r = 0; r < operands[0].dwords; ++r) {
    Operand addend = operands[3];
    addend.index += r;
    addend.dwords = 1;
    const Lanes<uint64_t> addends = wave.Read(addend);
    for (int lane = 0; lane < wave.size; ++lane) {
      results[r][lane] = sum.Write(sum.Read(addends[lane], 0) +
                                   Dot(a, RowOf(wave, lane, r), b, lane % 16));
    }
  }
  for (int r = 0; r < operands[0].dwords; ++r)
    wave.Vector(operands[0].index + r) = results[r];
}

}  // namespace

Action BindMatrix(Statement& statement, const Chip& chip) {
  static const auto& pattern = *new llvm::Regex(
      "^v_(mfma|wmma)_[fi]32_16x16x(8|16|32|64)_?(f16|bf16|i8|iu8|fp8|bf8)"
      "(_1k|_(fp8|bf8))?$");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!pattern.match(statement.mnemonic, &parts)) return nullptr;
  std::vector<Operand> operands = statement.operands;
  if (operands[1].kind != Operand::kVector ||
      operands[2].kind != Operand::kVector) {
    return nullptr;
  }
  operands[3].ResolveConstant();
  const uint32_t signs = parts[3] == "iu8" ? statement.TakeBits("neg_lo") : 3;
  const Element a = ElementNamed(parts[3], chip, (signs & 1) != 0);
  const Element b = ElementNamed(parts[5].empty() ? parts[3] : parts[5], chip,
                                 (signs & 2) != 0);
  return [=](Wave& wave) { Multiply(wave, operands, a, b); };
}

}  // namespace kiln::interpreter::amdgpu
