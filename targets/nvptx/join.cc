#include "targets/nvptx/join.h"

#include <tuple>

#include "llvm/ADT/StringExtras.h"

namespace kiln::nvptx {
namespace {

// Then a line for each kernel, with its name and its callees'.
constexpr llvm::StringLiteral kCalleesHeading = "\n// Callees:\n";

constexpr llvm::StringLiteral kEndOfHeader = ".address_size 64\n";

}  // namespace

void RecordCallees(const Callees& callees, std::string& ptx) {
  ptx += kCalleesHeading;
  for (const auto& [kernel, functions] : callees) {
    ptx.append(kernel)
        .append(" ")
        .append(llvm::join(functions, " "))
        .append("\n");
  }
}

// The assembler accepts an external declaration that is repeated.
JoinedPtx JoinPtx(std::span<const std::string_view> parts) {
  JoinedPtx joined;
  for (const llvm::StringRef part : parts) {
    const auto [ptx, callees] = part.rsplit(kCalleesHeading);
    joined.text += joined.text.empty() ? ptx : ptx.split(kEndOfHeader).second;
    for (const llvm::StringRef line : llvm::split(callees, '\n')) {
      const auto [kernel, functions] = line.split(' ');
      for (const llvm::StringRef function : llvm::split(functions, ' ')) {
        joined.callees[kernel.str()].push_back(function.str());
      }
    }
  }
  return joined;
}

}  // namespace kiln::nvptx
