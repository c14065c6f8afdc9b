#include "services/cli/c_header.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"

namespace kiln {
namespace {

// Of C, and those of C++ that someone might choose.
constexpr absl::string_view kKeywords =
    " auto bool break case char class const continue default do double else "
    "enum export extern float for goto if inline int long new operator private "
    "public register restrict return short signed size_t sizeof static struct "
    "switch template this typedef union unsigned void volatile while ";

}  // namespace

std::string CIdentifier(absl::string_view text) {
  std::string name(text);
  std::ranges::replace_if(
      name, [](char c) { return !absl::ascii_isalnum(c); }, '_');
  const bool is_taken =
      absl::StrContains(kKeywords, absl::StrCat(" ", name, " "));
  return name.empty() || absl::ascii_isdigit(name[0]) || is_taken
             ? "kernel_" + name
             : name;
}

std::string CHeader(absl::string_view symbol, absl::string_view data,
                    size_t alignment) {
  constexpr size_t kBytesInLine = 24;
  std::string bytes;
  for (size_t i = 0; i < data.size(); ++i) {
    absl::StrAppend(&bytes, i % kBytesInLine == 0 ? "\n" : "",
                    static_cast<unsigned>(static_cast<unsigned char>(data[i])),
                    ",");
  }
  return absl::Substitute(R"(/* Made by kiln. Do not edit. */
#ifndef KILN_EMBEDS_$0
#define KILN_EMBEDS_$0

#include <stddef.h>

/* Without the NUL that follows the data. */
static const size_t $0_size = $1;

#ifdef __cplusplus
alignas($2)
#else
_Alignas($2)
#endif
static const unsigned char $0[] = {$3
0};

#endif
)",
                          symbol, data.size(), alignment, bytes);
}

}  // namespace kiln
