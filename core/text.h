// Small helpers for writing messages.

#ifndef KILN_CORE_TEXT_H_
#define KILN_CORE_TEXT_H_

#include <string>
#include <string_view>

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

namespace kiln {

// Format("{0} of {1}", 1, "two"), in the notation of llvm::formatv.
template <typename... Args>
std::string Format(const char* format, const Args&... args) {
  return llvm::formatv(format, args...).str();
}

// What LLVM prints for a type, a value or the like.
template <typename T>
std::string Printed(const T& printable) {
  std::string text;
  llvm::raw_string_ostream(text) << printable;
  return text;
}

// 'name', demangled if it is a C++ symbol.
std::string QuotedSymbol(std::string_view symbol);

}  // namespace kiln

#endif  // KILN_CORE_TEXT_H_
