#include "core/text.h"

#include "absl/strings/str_replace.h"
#include "llvm/Demangle/Demangle.h"

namespace kiln {

std::string QuotedSymbol(std::string_view symbol) {
  // A message may have several lines, but a name adds none.
  return "'" + absl::StrReplaceAll(llvm::demangle(symbol), {{"\n", "\\x0a"}}) +
         "'";
}

}  // namespace kiln
