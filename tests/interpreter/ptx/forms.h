// The table of instructions, which is in a file for each chapter.

#ifndef KILN_TESTS_INTERPRETER_PTX_FORMS_H_
#define KILN_TESTS_INTERPRETER_PTX_FORMS_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "tests/interpreter/ptx/mnemonic.h"

namespace kiln::interpreter::ptx {

// Throws unless a form has the opcode with just these modifiers. The result
// lasts for ever. Not thread-safe.
const Mnemonic& Decode(const std::string& text);

absl::Span<const Form> IntegerForms();
absl::Span<const Form> FloatForms();
absl::Span<const Form> ComparisonForms();
absl::Span<const Form> MemoryForms();
absl::Span<const Form> ControlForms();
absl::Span<const Form> WarpForms();
absl::Span<const Form> MatrixForms();

// `name` is such as "%tid.x". Null if there is none.
using SpecialRegister = uint32_t (*)(const Thread&);
SpecialRegister FindSpecialRegister(absl::string_view name);

}  // namespace kiln::interpreter::ptx

#endif  // KILN_TESTS_INTERPRETER_PTX_FORMS_H_
