#include "core/builtins/matrix_instructions.h"

#include "core/builtins/requirement.h"
#include "core/text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::builtins {

std::string ElementName(const v1::MatrixType& type) {
  if (type.encoding() == v1::ENCODING_SIGNED) return "s8";
  if (type.encoding() == v1::ENCODING_UNSIGNED) return "u8";
  const llvm::StringRef enumerator = type.element() == v1::SCALAR_I8
                                         ? v1::Encoding_Name(type.encoding())
                                         : v1::Scalar_Name(type.element());
  return enumerator.split('_').second.lower();
}

absl::StatusOr<const MatrixInstruction*> ChooseMatrixInstruction(
    const Chip& chip, std::span<const MatrixInstruction> table,
    const MatrixProduct& product, unsigned words) {
  const std::string a = ElementName(product.a_type);
  const std::string b = ElementName(product.b_type);
  const MatrixInstruction* chosen = nullptr;
  llvm::SetVector<llvm::StringRef> offered;
  llvm::SetVector<llvm::StringRef> requirements;
  for (const MatrixInstruction& row : table) {
    const auto elements = llvm::split(row.elements, ' ');
    const bool suits =
        llvm::is_contained(elements, a) && llvm::is_contained(elements, b);
    if (suits) requirements.insert(row.requirement);
    if (!Unmet(row.requirement, chip.has_feature).empty()) continue;
    offered.insert_range(elements);
    if (!suits) continue;
    if (words % row.words == 0) return &row;
    chosen = &row;
  }
  if (chosen != nullptr) return chosen;
  return absl::FailedPreconditionError(Format(
      "{0}. {1} multiplies {2}",
      WhyMissing(chip, Format("a product of matrices of {0} and {1}", a, b),
                 requirements.empty() ? std::string(kNowhere)
                                      : llvm::join(requirements, "|")),
      chip.name,
      offered.empty() ? "no matrices"
                      : "matrices of " + llvm::join(offered, ", ") +
                            ", in any shape that is made of 16 x 16 x 16"));
}

}  // namespace kiln::builtins
