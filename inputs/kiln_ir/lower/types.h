#ifndef KILN_INPUTS_KILN_IR_LOWER_TYPES_H_
#define KILN_INPUTS_KILN_IR_LOWER_TYPES_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/lowering.h"
#include "kiln/v1/ir.pb.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace kiln::lower {

// Kiln IR's types as LLVM's, with Kiln's layout. Where a target aligns a field
// less than Kiln does, the LLVM struct gets a field of padding, so positions in
// a struct go through Path.
class Types {
 public:
  Types(const v1::IrModule& source, llvm::Module& module,
        const Lowering& target);

  llvm::Type* Lower(const v1::Type& type);
  llvm::PointerType* Pointer(v1::Space space) const;

  llvm::Align AlignmentOf(llvm::Type* type) const;

  // LLVM's indices for Kiln's `indices` into an array or a struct, and the type
  // that they lead to. They stop at a vector, whose index is then `lane`.
  struct Path {
    llvm::SmallVector<unsigned> indices;
    llvm::Type* type;
    std::optional<unsigned> lane;
  };
  Path Follow(llvm::Type* type, llvm::ArrayRef<unsigned> indices) const;

  // For a struct that Lower made: LLVM's index of each of Kiln's fields.
  llvm::ArrayRef<unsigned> FieldsOf(llvm::StructType* type) const {
    return layouts_.at(type).fields;
  }

  // A matrix is a struct of the runs of its fragment.
  struct Matrix {
    v1::MatrixType source;
    MatrixTiling tiling;
  };
  // Null if `type` is none.
  const Matrix* MatrixOf(llvm::Type* type) const;

  // Zero for numbers and null for pointers, all through an aggregate.
  llvm::Constant* Null(llvm::Type* type);

  // Whether null is all ones for this pointer type.
  bool HasNullOfOnes(llvm::Type* pointer) const;

 private:
  struct Layout {
    std::vector<unsigned> fields;
    llvm::Align alignment;
    std::optional<Matrix> matrix;
  };

  llvm::Type* Scalar(v1::Scalar scalar) const;
  llvm::StructType* Struct(const std::string& name);
  llvm::StructType* FragmentType(const v1::MatrixType& source);

  llvm::Module& module_;
  const Lowering& target_;
  const LoweringTraits& traits_;
  llvm::StringMap<const v1::Struct*> sources_;
  llvm::StringMap<llvm::StructType*> structs_;
  // By their serialized messages.
  llvm::StringMap<llvm::StructType*> fragments_;
  std::map<llvm::StructType*, Layout> layouts_;
  llvm::DenseMap<llvm::Type*, llvm::Constant*> nulls_;
};

}  // namespace kiln::lower

#endif  // KILN_INPUTS_KILN_IR_LOWER_TYPES_H_
