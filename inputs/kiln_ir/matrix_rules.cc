#include "inputs/kiln_ir/matrix_rules.h"

#include "core/byte_floats.h"
#include "core/status_macros.h"
#include "inputs/kiln_ir/memory_rules.h"
#include "inputs/kiln_ir/spelling.h"

namespace kiln::ir {
namespace {

bool Has(const Type& type, v1::MatrixRole role) {
  return type.Is(kMatrix) && type.matrix->role() == role;
}

bool IsOfIntegers(const v1::MatrixType& type) {
  return type.element() == v1::SCALAR_I8 &&
         FloatFormatOf(type.encoding()) == nullptr;
}

ResultType Accumulator(Types& types, uint32_t rows, uint32_t columns,
                       v1::Scalar element) {
  v1::MatrixType type;
  type.set_role(v1::MATRIX_ROLE_ACCUMULATOR);
  type.set_element(element);
  type.set_rows(rows);
  type.set_columns(columns);
  return types.Matrix(type);
}

}  // namespace

ResultType CheckMatrixLoadOrStore(const Use& use) {
  const bool loads = use.rule.signature == Signature::kMatrixLoad;
  KILN_RETURN_IF_ERROR(CheckAlignmentAlone(use));
  KILN_RETURN_IF_ERROR(use.ExpectKinds(0, kPointer));
  const v1::Space space = use.operands[0]->space;
  if (space == v1::SPACE_PRIVATE)
    return use.Mismatch(0, "a pointer to memory that the whole wave sees");
  if (space == v1::SPACE_CONSTANT && !loads)
    return use.Mismatch(0, "a pointer to memory that can be written");
  if (loads && !use.type->Is(kMatrix)) return use.TypeMismatch("a matrix");
  if (!loads && !use.operands[1]->Is(kMatrix))
    return use.Mismatch(1, "a matrix");
  KILN_RETURN_IF_ERROR(use.Expect(use.operands.size() - 1, v1::SCALAR_I32));
  return use.type;
}

ResultType CheckMatrixMultiply(const Use& use) {
  if (!Has(*use.operands[0], v1::MATRIX_ROLE_A))
    return use.Mismatch(0, "a matrix A");
  if (!Has(*use.operands[1], v1::MATRIX_ROLE_B))
    return use.Mismatch(1, "a matrix B");
  const v1::MatrixType& a = *use.operands[0]->matrix;
  const v1::MatrixType& b = *use.operands[1]->matrix;
  if (a.columns() != b.rows())
    return use.Mismatch(1, Format("a matrix of {0} rows", a.columns()));
  if (a.element() != b.element() || IsOfIntegers(a) != IsOfIntegers(b)) {
    return use.Mismatch(1, Format("of the same kind of number as {0}",
                                  use.operands[0]->Name()));
  }
  KILN_ASSIGN_OR_RETURN(
      const Type* sum,
      Accumulator(use.types, a.rows(), b.columns(),
                  IsOfIntegers(a) ? v1::SCALAR_I32 : v1::SCALAR_F32));
  KILN_RETURN_IF_ERROR(use.Expect(2, sum));
  return sum;
}

ResultType CheckByElement(const Use& use,
                          llvm::function_ref<ResultType(const Use&)> check) {
  const Type* whole = use.operands[0];
  if (!Has(*whole, v1::MATRIX_ROLE_ACCUMULATOR))
    return use.Mismatch(0, "a number or an accumulator");
  for (size_t i = 1; i < use.operands.size(); ++i)
    KILN_RETURN_IF_ERROR(use.Expect(i, whole));
  const v1::MatrixType& shape = *whole->matrix;
  if (use.type != nullptr && (!Has(*use.type, v1::MATRIX_ROLE_ACCUMULATOR) ||
                              use.type->matrix->rows() != shape.rows() ||
                              use.type->matrix->columns() != shape.columns())) {
    return use.TypeMismatch("an accumulator of the operand's shape");
  }
  const llvm::SmallVector<const Type*> elements(use.operands.size(),
                                                whole->element);
  Use on_elements = use;
  on_elements.operands = elements;
  if (use.type != nullptr) on_elements.type = use.type->element;
  KILN_RETURN_IF_ERROR(About("for the elements", check(on_elements).status()));
  return use.type != nullptr ? use.type : whole;
}

}  // namespace kiln::ir
