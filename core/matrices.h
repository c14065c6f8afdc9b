// How the lanes of a wave hold a matrix of Kiln IR.

#ifndef KILN_CORE_MATRICES_H_
#define KILN_CORE_MATRICES_H_

#include <cstdint>

#include "kiln/v1/ir.pb.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Value;
}  // namespace llvm

namespace kiln {

// A place or a distance in a matrix. B counts as its transpose, so the columns
// of both A and B run along the dimension that their product sums over.
struct MatrixStep {
  unsigned rows = 0;
  unsigned columns = 0;
};

// A matrix is cut into tiles. Of each, a lane holds a run of elements, which is
// an LLVM vector. Its fragment is the list of its runs, row of tiles by row.
struct MatrixTiling {
  // Some bits of a lane's id, as a number, say how often to take `step`.
  struct LaneBits {
    unsigned first;
    unsigned count;
    MatrixStep step;
  };

  MatrixStep tile;
  // From a tile's corner to the start of the lane's run.
  llvm::SmallVector<LaneBits, 2> start;
  unsigned run_length;
  // From one element of a run to the next.
  MatrixStep run_step = {0, 1};
};

// Its rows and columns, in the sense of MatrixStep.
inline MatrixStep ExtentOf(const v1::MatrixType& type) {
  return type.role() == v1::MATRIX_ROLE_B
             ? MatrixStep{type.columns(), type.rows()}
             : MatrixStep{type.rows(), type.columns()};
}

using Fragment = llvm::SmallVector<llvm::Value*>;

struct MatrixInMemory {
  llvm::Value* pointer;
  // An i32, in elements.
  llvm::Value* stride;
  // Whether `stride` leads to the next column, in the sense of MatrixStep.
  bool by_columns;
  // Of the start of each row, or column.
  uint64_t alignment_bytes;
};

// a * b + accumulator. The shapes fit each other, and so do the elements.
struct MatrixProduct {
  const v1::MatrixType& a_type;
  const v1::MatrixType& b_type;
  Fragment a;
  Fragment b;
  Fragment accumulator;
};

}  // namespace kiln

#endif  // KILN_CORE_MATRICES_H_
