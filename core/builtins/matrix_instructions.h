// Which of a vendor's instructions multiplies two matrices.

#ifndef KILN_CORE_BUILTINS_MATRIX_INSTRUCTIONS_H_
#define KILN_CORE_BUILTINS_MATRIX_INSTRUCTIONS_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/builtins/availability.h"
#include "core/matrices.h"

namespace kiln::builtins {

// A row of a vendor's table.
struct MatrixInstruction {
  // The names, as ElementName gives them, that A and B may each have.
  std::string_view elements;
  // See requirement.h.
  std::string_view requirement;
  // How many words of each row of A, and of each column of B, a lane gives it.
  unsigned words;
  // Without the vendor's prefix. {0} and {1} stand for the vendor's names of
  // the elements of A and B.
  std::string_view intrinsic;
};

// As "f16", "u8" or "e4m3_fnuz".
std::string ElementName(const v1::MatrixType& type);

// The instruction for a product whose lanes hold `words` of each row: the first
// of the chip's that takes them up exactly, or else its last, which gets zeros
// for the rest. A failed status holds the message for the user.
absl::StatusOr<const MatrixInstruction*> ChooseMatrixInstruction(
    const Chip& chip, std::span<const MatrixInstruction> table,
    const MatrixProduct& product, unsigned words);

}  // namespace kiln::builtins

#endif  // KILN_CORE_BUILTINS_MATRIX_INSTRUCTIONS_H_
