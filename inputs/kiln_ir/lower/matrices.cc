#include "inputs/kiln_ir/lower/matrices.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "core/status_macros.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace kiln::lower {
namespace {

using llvm::Value;

// Moves a lane's fragment to or from memory, in pieces as long as the runs lie
// together there.
class Transfer {
 public:
  Transfer(const Context& c, const v1::Operation& operation, llvm::Type* type,
           Operands x)
      : c_(c),
        matrix_(*c.types.MatrixOf(type)),
        tiling_(matrix_.tiling),
        element_(type->getStructElementType(0)->getScalarType()),
        element_bytes_(element_->getScalarSizeInBits() / 8),
        memory_{x.front(), x.back(),
                operation.column_major() !=
                    (matrix_.source.role() == v1::MATRIX_ROLE_B),
                llvm::MaybeAlign(operation.access().alignment_bytes())
                    .value_or(llvm::Align(element_bytes_))
                    .value()},
        piece_(Across(tiling_.run_step) == 0 && Along(tiling_.run_step) == 1
                   ? tiling_.run_length
                   : 1) {}

  Fragment Load() {
    Builder& b = c_.b;
    Fragment runs = c_.target.LoadMatrix(b, matrix_.source, memory_);
    if (!runs.empty()) return runs;
    auto* run = llvm::FixedVectorType::get(element_, tiling_.run_length);
    ForEachPiece([&](Value* address, unsigned index) {
      if (index == 0) runs.push_back(llvm::PoisonValue::get(run));
      Value* piece = b.CreateAlignedLoad(piece_ == 1 ? element_ : run, address,
                                         Alignment());
      runs.back() = piece_ == 1
                        ? b.CreateInsertElement(runs.back(), piece, index)
                        : piece;
    });
    return runs;
  }

  void Store(llvm::ArrayRef<Value*> runs) {
    Value* run = nullptr;
    ForEachPiece([&](Value* address, unsigned index) {
      if (index == 0) run = runs.consume_front();
      c_.b.CreateAlignedStore(
          piece_ == 1 ? c_.b.CreateExtractElement(run, index) : run, address,
          Alignment());
    });
  }

 private:
  // The parts of a step that count in strides, and in elements.
  unsigned Across(MatrixStep step) const {
    return memory_.by_columns ? step.columns : step.rows;
  }
  unsigned Along(MatrixStep step) const {
    return memory_.by_columns ? step.rows : step.columns;
  }

  // A piece starts at a multiple of its length.
  llvm::Align Alignment() const {
    return llvm::Align(
        std::min<uint64_t>(memory_.alignment_bytes, piece_ * element_bytes_));
  }

  // Calls `visit` with each piece's address and its index in its run.
  void ForEachPiece(llvm::function_ref<void(Value*, unsigned)> visit) const {
    Builder& b = c_.b;
    const auto move = [&](Value* pointer, Value* across, Value* along) {
      // A matrix spans fewer than 2^31 elements.
      Value* offset =
          b.CreateNSWAdd(b.CreateNSWMul(across, memory_.stride), along);
      return b.CreateInBoundsGEP(element_, pointer, offset);
    };
    Value* lane = c_.target.LaneId(b);
    Value* across = b.getInt32(0);
    Value* along = across;
    for (const auto& [first, count, step] : tiling_.start) {
      Value* times = b.CreateAnd(b.CreateLShr(lane, first), (1 << count) - 1);
      across =
          b.CreateAdd(across, b.CreateMul(times, b.getInt32(Across(step))));
      along = b.CreateAdd(along, b.CreateMul(times, b.getInt32(Along(step))));
    }
    std::vector<std::pair<MatrixStep, unsigned>> pieces;
    std::map<unsigned, Value*> lines;
    const MatrixStep extent = ExtentOf(matrix_.source);
    for (unsigned row = 0; row < extent.rows; row += tiling_.tile.rows) {
      for (unsigned column = 0; column < extent.columns;
           column += tiling_.tile.columns) {
        for (unsigned i = 0; i < tiling_.run_length; i += piece_) {
          const MatrixStep place = {row + i * tiling_.run_step.rows,
                                    column + i * tiling_.run_step.columns};
          pieces.emplace_back(place, i);
          lines[Across(place)] = nullptr;
        }
      }
    }
    // Going from each line to the next takes few different multiples of the
    // stride, and so few registers.
    Value* line = move(memory_.pointer, across, along);
    for (unsigned last = 0; auto& [number, start] : lines) {
      start = line = move(line, b.getInt32(number - last), b.getInt32(0));
      last = number;
    }
    for (const auto& [place, index] : pieces) {
      visit(b.CreateConstInBoundsGEP1_32(element_, lines[Across(place)],
                                         Along(place)),
            index);
    }
  }

  const Context& c_;
  const Types::Matrix& matrix_;
  const MatrixTiling& tiling_;
  llvm::Type* element_;
  uint64_t element_bytes_;
  MatrixInMemory memory_;
  unsigned piece_;
};

}  // namespace

Fragment UnpackMatrix(Builder& b, Value* matrix) {
  Fragment runs;
  for (unsigned i = 0; i < matrix->getType()->getStructNumElements(); ++i)
    runs.push_back(b.CreateExtractValue(matrix, i));
  return runs;
}

Value* PackMatrix(Builder& b, llvm::Type* type, llvm::ArrayRef<Value*> runs) {
  Value* matrix = llvm::PoisonValue::get(type);
  for (unsigned i = 0; i < runs.size(); ++i)
    matrix = b.CreateInsertValue(matrix, runs[i], i);
  return matrix;
}

absl::StatusOr<Value*> EmitMatrix(const Context& c,
                                  const v1::Operation& operation, Operands x) {
  Builder& b = c.b;
  if (operation.op() == v1::OP_MATRIX_LOAD) {
    llvm::Type* type = c.types.Lower(operation.type());
    return PackMatrix(b, type, Transfer(c, operation, type, x).Load());
  }
  if (operation.op() == v1::OP_MATRIX_STORE) {
    Transfer(c, operation, x[1]->getType(), x).Store(UnpackMatrix(b, x[1]));
    return nullptr;
  }
  KILN_ASSIGN_OR_RETURN(
      const Fragment sum,
      c.target.MultiplyMatrices(
          b, {c.types.MatrixOf(x[0]->getType())->source,
              c.types.MatrixOf(x[1]->getType())->source, UnpackMatrix(b, x[0]),
              UnpackMatrix(b, x[1]), UnpackMatrix(b, x[2])}));
  return PackMatrix(b, x[2]->getType(), sum);
}

Value* FillMatrix(const Context& c, llvm::Type* type, Value* element) {
  Value* run =
      c.b.CreateVectorSplat(c.types.MatrixOf(type)->tiling.run_length, element);
  return PackMatrix(c.b, type, Fragment(type->getStructNumElements(), run));
}

Value* MapMatrices(const Context& c, llvm::Type* type, Operands x,
                   llvm::function_ref<Value*(Operands)> compute) {
  Fragment runs;
  for (unsigned i = 0; i < type->getStructNumElements(); ++i) {
    runs.push_back(compute(llvm::map_to_vector(
        x, [&](Value* matrix) { return c.b.CreateExtractValue(matrix, i); })));
  }
  return PackMatrix(c.b, type, runs);
}

}  // namespace kiln::lower
