#include "inputs/kiln_ir/lower/aggregates.h"

#include "inputs/kiln_ir/lower/arithmetic.h"
#include "inputs/kiln_ir/lower/matrices.h"

namespace kiln::lower {
namespace {

using llvm::Value;

unsigned Length(const Value* vector) {
  return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements();
}

Value* LaneOf(Builder& b, const Value* vector, Value* index) {
  return b.CreateURem(index, b.getInt32(Length(vector)));
}

Value* Part(Builder& b, Value* whole, llvm::ArrayRef<unsigned> indices) {
  return indices.empty() ? whole : b.CreateExtractValue(whole, indices);
}

Value* Extract(const Context& c, Value* whole,
               llvm::ArrayRef<unsigned> indices) {
  const Types::Path path = c.types.Follow(whole->getType(), indices);
  Value* part = Part(c.b, whole, path.indices);
  return path.lane ? c.b.CreateExtractElement(part, *path.lane) : part;
}

Value* Insert(const Context& c, Value* whole, Value* part,
              llvm::ArrayRef<unsigned> indices) {
  const Types::Path path = c.types.Follow(whole->getType(), indices);
  if (path.lane) {
    part = c.b.CreateInsertElement(Part(c.b, whole, path.indices), part,
                                   *path.lane);
  }
  return path.indices.empty()
             ? part
             : c.b.CreateInsertValue(whole, part, path.indices);
}

Value* Reduce(const Context& c, v1::Op combine, Value* vector) {
  Value* total = c.b.CreateExtractElement(vector, uint64_t{0});
  for (uint64_t lane = 1; lane < Length(vector); ++lane) {
    total = EmitArithmetic(c.b, c.target, combine,
                           {total, c.b.CreateExtractElement(vector, lane)});
  }
  return total;
}

}  // namespace

Value* Build(const Context& c, llvm::Type* type, Operands elements) {
  if (c.types.MatrixOf(type) != nullptr)
    return FillMatrix(c, type, elements[0]);
  // Not poison, which would stay in a struct's padding.
  Value* whole = llvm::Constant::getNullValue(type);
  for (unsigned i = 0; i < elements.size(); ++i)
    whole = Insert(c, whole, elements[i], i);
  return whole;
}

Value* EmitAggregate(const Context& c, const v1::Operation& operation,
                     Operands x) {
  const llvm::ArrayRef<unsigned> indices(operation.indices().data(),
                                         operation.indices_size());
  switch (operation.op()) {
    case v1::OP_BUILD:
      return Build(c, c.types.Lower(operation.type()), x);
    case v1::OP_EXTRACT:
      return indices.empty()
                 ? c.b.CreateExtractElement(x[0], LaneOf(c.b, x[0], x[1]))
                 : Extract(c, x[0], indices);
    case v1::OP_INSERT:
      return indices.empty()
                 ? c.b.CreateInsertElement(x[0], x[1], LaneOf(c.b, x[0], x[2]))
                 : Insert(c, x[0], x[1], indices);
    case v1::OP_SHUFFLE:
      return c.b.CreateShuffleVector(x[0], x[1],
                                     llvm::SmallVector<int>(indices));
    default:
      return Reduce(c, operation.combine(), x[0]);
  }
}

}  // namespace kiln::lower
