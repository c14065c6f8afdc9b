#include "targets/amdgpu/matrices.h"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "core/builtins/matrix_instructions.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "core/words.h"
#include "llvm/IR/Module.h"

namespace kiln::amdgpu {
namespace {

using llvm::Value;

// Each instruction adds to 16 x 16 sums. A row of 16 lanes holds a column each.
constexpr unsigned kSide = 16;

constexpr std::string_view kGfx11 = "gfx11-insts,!gfx12-insts";
constexpr std::string_view kGfx12 =
    "gfx12-insts,!gfx1250-insts,wavefrontsize32";
constexpr std::string_view kGfx12Wide =
    "gfx12-insts,!gfx1250-insts,wavefrontsize64";

// clang-format off
constexpr builtins::MatrixInstruction kInstructions[] = {
    {"f16",       "gfx950-insts",            4, "mfma.f32.16x16x32.f16"},
    {"f16",       "mai-insts",               2, "mfma.f32.16x16x16f16"},
    {"bf16",      "gfx950-insts",            4, "mfma.f32.16x16x32.bf16"},
    {"bf16",      "gfx90a-insts",            2, "mfma.f32.16x16x16bf16.1k"},
    {"bf16",      "mai-insts,!gfx90a-insts", 1, "mfma.f32.16x16x8bf16"},
    {"s8",        "gfx950-insts",            4, "mfma.i32.16x16x64.i8"},
    {"s8",        "gfx940-insts",            2, "mfma.i32.16x16x32.i8"},
    {"s8",        "mai-insts,!gfx940-insts", 1, "mfma.i32.16x16x16i8"},
    {"e4m3 e5m2", "gfx950-insts",            2, "mfma.f32.16x16x32.{0}.{1}"},
    {"e4m3_fnuz e5m2_fnuz", "fp8-insts,!gfx950-insts", 2, "mfma.f32.16x16x32.{0}.{1}"},

    {"f16",       kGfx11,     8, "wmma.f32.16x16x16.f16"},
    {"f16",       kGfx12,     4, "wmma.f32.16x16x16.f16"},
    {"f16",       kGfx12Wide, 2, "wmma.f32.16x16x16.f16"},
    {"bf16",      kGfx11,     8, "wmma.f32.16x16x16.bf16"},
    {"bf16",      kGfx12,     4, "wmma.f32.16x16x16.bf16"},
    {"bf16",      kGfx12Wide, 2, "wmma.f32.16x16x16.bf16"},
    {"s8 u8",     kGfx11,     4, "wmma.i32.16x16x16.iu8"},
    {"s8 u8",     kGfx12,     2, "wmma.i32.16x16x16.iu8"},
    {"s8 u8",     kGfx12Wide, 1, "wmma.i32.16x16x16.iu8"},
    {"e4m3 e5m2", kGfx12,     2, "wmma.f32.16x16x16.{0}.{1}"},
    {"e4m3 e5m2", kGfx12Wide, 1, "wmma.f32.16x16x16.{0}.{1}"},
};
// clang-format on

llvm::Function* Declare(Builder& b, const builtins::MatrixInstruction& row,
                        const MatrixProduct& product) {
  const auto format = [](const v1::MatrixType& type) {
    return builtins::ElementName(type).starts_with("e4m3") ? "fp8" : "bf8";
  };
  std::string name = "llvm.amdgcn." + std::string(row.intrinsic);
  if (llvm::StringRef(name).contains('{')) {
    name = Format(name.c_str(), format(product.a_type), format(product.b_type));
  }
  const llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID(name);
  llvm::SmallVector<llvm::Type*> overloads;
  if (llvm::Intrinsic::isOverloaded(id)) {
    const v1::Scalar element = product.a_type.element();
    llvm::Type* unit = element == v1::SCALAR_F16    ? b.getHalfTy()
                       : element == v1::SCALAR_BF16 ? b.getInt16Ty()
                                                    : b.getInt32Ty();
    const unsigned count = row.words * 32 / unit->getScalarSizeInBits();
    overloads = {product.accumulator[0]->getType(),
                 count == 1 ? unit : llvm::FixedVectorType::get(unit, count)};
  }
  return llvm::Intrinsic::getOrInsertDeclaration(
      b.GetInsertBlock()->getModule(), id, overloads);
}

// `a` and `other` are the words of A and B.
Value* Accumulate(Builder& b, llvm::Function* intrinsic,
                  const MatrixProduct& product, llvm::ArrayRef<Value*> a,
                  llvm::ArrayRef<Value*> other, Value* sums) {
  Fragment operands;
  const auto next_type = [&] {
    return intrinsic->getArg(operands.size())->getType();
  };
  for (const auto& [words, type] :
       {std::pair{a, &product.a_type}, {other, &product.b_type}}) {
    if (next_type()->isIntegerTy(1))
      operands.push_back(b.getInt1(type->encoding() == v1::ENCODING_SIGNED));
    operands.push_back(FromWords(b, words, next_type()));
  }
  operands.push_back(sums);
  // No broadcast, no swizzle and no clamp.
  while (operands.size() < intrinsic->arg_size())
    operands.push_back(llvm::Constant::getNullValue(next_type()));
  return b.CreateCall(intrinsic, operands);
}

}  // namespace

MatrixTiling TileMatrix(const v1::MatrixType& type, unsigned generation,
                        unsigned wave_size) {
  // Those of a lane's id that tell its row of 16 lanes.
  const unsigned bits = llvm::Log2_32(wave_size / kSide);
  if (type.role() == v1::MATRIX_ROLE_ACCUMULATOR) {
    MatrixTiling tiling{.tile = {kSide, kSide},
                        .start = {{0, 4, {0, 1}}},
                        .run_length = kSide >> bits,
                        .run_step = {1, 0}};
    if (generation == 11) {
      tiling.start.push_back({4, bits, {1, 0}});
      tiling.run_step = {1U << bits, 0};
    } else if (generation == 12) {
      tiling.start.append({{4, 1, {8, 0}}, {5, bits - 1, {4, 0}}});
    } else {
      tiling.start.push_back({4, bits, {tiling.run_length, 0}});
    }
    return tiling;
  }
  // The rows of lanes share out the columns, but on gfx11 each needs them all.
  // Which get which does not matter to the sums as long as A and B agree, so a
  // lane gets as many in one piece as it can load at once.
  const unsigned sharing = generation == 11 ? 0 : bits;
  const unsigned own = ExtentOf(type).columns >> sharing;
  const unsigned run = std::min(1U << std::countr_zero(own),
                                type.element() == v1::SCALAR_I8 ? 16U : 8U);
  return {.tile = {kSide, run << sharing},
          .start = {{0, 4, {1, 0}}, {4, sharing, {0, run}}},
          .run_length = run};
}

absl::StatusOr<Fragment> MultiplyMatrices(Builder& b,
                                          const builtins::Chip& chip,
                                          MatrixProduct product) {
  const unsigned rows = product.a_type.rows() / kSide;
  const unsigned columns = product.b_type.columns() / kSide;
  const Fragment a = ToWords(b, product.a);
  const Fragment other = ToWords(b, product.b);
  const unsigned depth = a.size() / rows;
  KILN_ASSIGN_OR_RETURN(
      const builtins::MatrixInstruction* instruction,
      builtins::ChooseMatrixInstruction(chip, kInstructions, product, depth));
  llvm::Function* intrinsic = Declare(b, *instruction, product);
  for (unsigned first = 0; first < depth; first += instruction->words) {
    const auto piece = [&](llvm::ArrayRef<Value*> words, unsigned line) {
      return words.slice(line * depth + first,
                         std::min(instruction->words, depth - first));
    };
    for (unsigned row = 0; row < rows; ++row) {
      for (unsigned column = 0; column < columns; ++column) {
        Value*& sums = product.accumulator[row * columns + column];
        sums = Accumulate(b, intrinsic, product, piece(a, row),
                          piece(other, column), sums);
      }
    }
  }
  return product.accumulator;
}

}  // namespace kiln::amdgpu
