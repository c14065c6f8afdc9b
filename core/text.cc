#include "core/text.h"

#include "llvm/Demangle/Demangle.h"

namespace kiln {

std::string QuotedSymbol(std::string_view symbol) {
  return "'" + llvm::demangle(symbol) + "'";
}

}  // namespace kiln
