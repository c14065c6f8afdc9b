#include "targets/nvptx/matrices.h"

#include <string>
#include <utility>

#include "core/builtins/matrix_instructions.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

namespace kiln::nvptx {
namespace {

using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

// All fragments are made of tiles of 8 rows, with four lanes to a row.
constexpr unsigned kTileRows = 8;
constexpr unsigned kLanesPerRow = 4;

// clang-format off
constexpr builtins::MatrixInstruction kInstructions[] = {
    {"f16",       "sm_80",       2, "m16n8k16.row.col.f32.f32"},
    {"f16",       "sm_75,ptx65", 1, "m16n8k8.row.col.f32.f32"},
    {"bf16",      "sm_80",       2, "m16n8k16.row.col.bf16"},
    {"s8 u8",     "sm_80",       2, "m16n8k32.row.col.{0}.{1}"},
    {"s8 u8",     "sm_80",       1, "m16n8k16.row.col.{0}.{1}"},
    {"s8 u8",     "sm_75,ptx65", 1, "m8n8k16.row.col.{0}.{1}"},
    {"e4m3 e5m2", "sm_89,ptx84", 2, "m16n8k32.row.col.f32.{0}.{1}.f32"},
};
// clang-format on

llvm::Function* Declare(Builder& b, const builtins::MatrixInstruction& row,
                        const MatrixProduct& product) {
  const std::string a = builtins::ElementName(product.a_type);
  const std::string other = builtins::ElementName(product.b_type);
  std::string name = "llvm.nvvm.mma." + std::string(row.intrinsic);
  if (llvm::StringRef(name).contains('{')) {
    name = Format(name.c_str(), a, other);
  }
  // LLVM names the type of two like integers once.
  if (llvm::StringRef(name).ends_with(a + "." + a)) {
    name.resize(name.size() - a.size() - 1);
  }
  return intrinsic::getOrInsertDeclaration(b.GetInsertBlock()->getModule(),
                                           intrinsic::lookupIntrinsicID(name));
}

// Adds to each of `sums`, which are runs of two, in one instruction.
void Accumulate(Builder& b, llvm::Function* mma, Fragment operands,
                llvm::ArrayRef<Value**> sums) {
  for (auto [operand, parameter] : llvm::zip(operands, mma->args()))
    operand = b.CreateBitCast(operand, parameter.getType());
  for (Value** run : sums) {
    for (const uint64_t i : {0, 1})
      operands.push_back(b.CreateExtractElement(*run, i));
  }
  llvm::CallInst* result = b.CreateCall(mma, operands);
  // LLVM's declaration does not say so.
  result->setConvergent();
  for (unsigned next = 0; Value** run : sums) {
    for (const uint64_t i : {0, 1})
      *run =
          b.CreateInsertElement(*run, b.CreateExtractValue(result, next++), i);
  }
}

unsigned RunLength(const v1::MatrixType& type) {
  return type.encoding() == v1::ENCODING_UNSPECIFIED ? 2 : 4;
}

}  // namespace

MatrixTiling TileMatrix(const v1::MatrixType& type) {
  const unsigned run = RunLength(type);
  return {.tile = {kTileRows, kLanesPerRow * run},
          .start = {{0, 2, {0, run}}, {2, 3, {1, 0}}},
          .run_length = run};
}

// ldmatrix reads tiles whose rows have 16 bytes, each row at the address that
// one lane gives. It can transpose those of 16-bit elements.
Fragment LoadMatrix(Builder& b, const v1::MatrixType& type,
                    const MatrixInMemory& source) {
  const bool of_bytes = type.element() == v1::SCALAR_I8;
  if (type.role() == v1::MATRIX_ROLE_ACCUMULATOR ||
      source.alignment_bytes < 16 || (of_bytes && source.by_columns) ||
      source.pointer->getType()->getPointerAddressSpace() !=
          llvm::NVPTXAS::ADDRESS_SPACE_SHARED) {
    return {};
  }
  llvm::Type* element = of_bytes                           ? b.getInt8Ty()
                        : type.element() == v1::SCALAR_F16 ? b.getHalfTy()
                                                           : b.getBFloatTy();
  const MatrixStep extent = ExtentOf(type);
  const unsigned width = kLanesPerRow * RunLength(type);
  const unsigned across = extent.columns / width;
  // One instruction reads two tiles down, and two across if that comes out
  // even.
  const unsigned at_once = across % 2 == 0 ? 2 : 1;
  const intrinsic::ID id =
      source.by_columns
          ? intrinsic::nvvm_ldmatrix_sync_aligned_m8n8_x4_trans_b16
      : at_once == 2 ? intrinsic::nvvm_ldmatrix_sync_aligned_m8n8_x4_b16
                     : intrinsic::nvvm_ldmatrix_sync_aligned_m8n8_x2_b16;

  Value* lane = b.CreateIntrinsic(intrinsic::nvvm_read_ptx_sreg_laneid, {});
  // The second tile is below the first for A, and beside it for B, so that the
  // words come in the order in which mma takes them.
  const bool goes_down = type.role() == v1::MATRIX_ROLE_A || at_once == 1;
  const auto bit = [&](unsigned index, unsigned factor) {
    return b.CreateMul(b.CreateAnd(b.CreateLShr(lane, index), 1),
                       b.getInt32(factor));
  };
  Value* down = bit(goes_down ? 3 : 4, kTileRows);
  Value* right = bit(goes_down ? 4 : 3, (at_once - 1) * width);
  const auto move = [&](Value* pointer, Value* rows, Value* columns) {
    if (source.by_columns) std::swap(rows, columns);
    return b.CreateInBoundsGEP(
        element, pointer,
        b.CreateNSWAdd(b.CreateNSWMul(rows, source.stride), columns));
  };
  Value*& by_lane = source.by_columns ? right : down;
  by_lane = b.CreateAdd(by_lane, b.CreateAnd(lane, kTileRows - 1));
  Value* start = move(source.pointer, down, right);

  Fragment runs(extent.rows / kTileRows * across);
  for (unsigned row = 0; row < extent.rows / kTileRows; row += 2) {
    for (unsigned column = 0; column < across; column += at_once) {
      Value* words = b.CreateIntrinsic(id, {start->getType()},
                                       {move(start, b.getInt32(row * kTileRows),
                                             b.getInt32(column * width))});
      for (unsigned i = 0; i < 2 * at_once; ++i) {
        const unsigned below = goes_down ? i % 2 : i / 2;
        const unsigned beside = goes_down ? i / 2 : i % 2;
        runs[(row + below) * across + column + beside] = b.CreateBitCast(
            b.CreateExtractValue(words, i),
            llvm::FixedVectorType::get(element, RunLength(type)));
      }
    }
  }
  return runs;
}

absl::StatusOr<Fragment> MultiplyMatrices(Builder& b,
                                          const builtins::Chip& chip,
                                          MatrixProduct product) {
  const unsigned rows = product.a_type.rows() / kTileRows;
  const unsigned columns = product.b_type.columns() / kTileRows;
  const unsigned depth = product.a.size() / rows;
  KILN_ASSIGN_OR_RETURN(
      const builtins::MatrixInstruction* instruction,
      builtins::ChooseMatrixInstruction(chip, kInstructions, product, depth));
  llvm::Function* mma = Declare(b, *instruction, product);
  const unsigned height = mma->getReturnType()->getStructNumElements() / 2;
  const auto word = [&](const Fragment& runs, unsigned line, unsigned k) {
    return k < depth ? runs[line * depth + k] : b.getInt32(0);
  };
  for (unsigned first = 0; first < depth; first += instruction->words) {
    const unsigned end = first + instruction->words;
    for (unsigned row = 0; row < rows; row += height) {
      for (unsigned column = 0; column < columns; ++column) {
        Fragment operands;
        llvm::SmallVector<Value**> sums;
        for (unsigned k = first; k < end; ++k) {
          for (unsigned i = row; i < row + height; ++i)
            operands.push_back(word(product.a, i, k));
        }
        for (unsigned k = first; k < end; ++k)
          operands.push_back(word(product.b, column, k));
        for (unsigned i = row; i < row + height; ++i)
          sums.push_back(&product.accumulator[i * columns + column]);
        Accumulate(b, mma, operands, sums);
      }
    }
  }
  return product.accumulator;
}

}  // namespace kiln::nvptx
