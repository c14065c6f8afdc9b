#include "services/cli/excerpt.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "services/base/text.h"

namespace kiln {
namespace {

bool ContinuesCharacter(char byte) { return (byte & 0xc0) == 0x80; }

std::string Shown(absl::string_view text) {
  return Printable(absl::StrReplaceAll(text, {{"\t", "    "}}));
}

}  // namespace

std::string FormatExcerpt(absl::string_view line, uint32_t number,
                          uint32_t column) {
  constexpr size_t kMostOnEachSide = 100;
  const size_t at = std::min<size_t>(column - 1, line.size());
  const auto start_of_character = [&](size_t i) {
    while (i > 0 && i < line.size() && ContinuesCharacter(line[i])) --i;
    return i;
  };
  const size_t start = start_of_character(at - std::min(at, kMostOnEachSide));
  const size_t end = std::max(at, start_of_character(at + kMostOnEachSide));
  const std::string before = absl::StrCat(
      start == 0 ? "" : "...", Shown(line.substr(start, at - start)));
  const size_t width =
      before.size() - std::ranges::count_if(before, ContinuesCharacter);
  const std::string margin = absl::StrFormat("%5d", number);
  return absl::StrCat(margin, " | ", before, Shown(line.substr(at, end - at)),
                      end < line.size() ? "..." : "", "\n",
                      std::string(margin.size(), ' '), " | ",
                      std::string(width, ' '), "^\n");
}

std::string ReadExcerpt(const v1::SourcePosition& position) {
  std::error_code ignored;
  if (position.line() == 0 || position.column() == 0 ||
      !std::filesystem::is_regular_file(position.file(), ignored))
    return "";
  std::ifstream file(position.file(), std::ios::binary);
  std::string line;
  for (uint32_t i = 0; i < position.line(); ++i) {
    if (!std::getline(file, line)) return "";
  }
  return FormatExcerpt(absl::StripSuffix(line, "\r"), position.line(),
                       position.column());
}

}  // namespace kiln
