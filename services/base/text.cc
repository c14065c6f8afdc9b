#include "services/base/text.h"

#include <cmath>
#include <cstddef>
#include <string>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"

namespace kiln {
namespace {

struct Character {
  char32_t code = 0;
  size_t size = 0;  // 0 if the bytes are not UTF-8.
};

Character DecodeFirst(absl::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  if (lead < 0xc0 || lead >= 0xf8) return {};
  const size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (text.size() < size) return {};
  char32_t code = lead & (0x7f >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xc0) != 0x80) return {};
    code = code << 6 | (byte & 0x3f);
  }
  constexpr char32_t kSmallestOfSize[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < kSmallestOfSize[size] || code > 0x10ffff || surrogate) return {};
  return {code, size};
}

bool IsControl(char32_t code) {
  const auto is_in = [&](char32_t first, char32_t last) {
    return first <= code && code <= last;
  };
  // The higher ones end a line, or turn the direction of the text.
  return (code < 0x20 && code != '\t') || is_in(0x7f, 0x9f) || code == 0x61c ||
         is_in(0x200e, 0x200f) || is_in(0x2028, 0x202e) ||
         is_in(0x2066, 0x2069);
}

std::string Escape(absl::string_view text, bool controls) {
  std::string escaped;
  while (!text.empty()) {
    const Character next = DecodeFirst(text);
    if (next.size == 0 || (controls && IsControl(next.code))) {
      absl::StrAppend(
          &escaped, "\\x",
          absl::Hex(static_cast<unsigned char>(text[0]), absl::kZeroPad2));
      text.remove_prefix(1);
    } else {
      escaped.append(text.data(), next.size);
      text.remove_prefix(next.size);
    }
  }
  return escaped;
}

}  // namespace

std::string ValidUtf8(absl::string_view text) {
  return Escape(text, /*controls=*/false);
}

std::string Printable(absl::string_view text) {
  return Escape(text, /*controls=*/true);
}

std::string ErrnoText(int error) {
  return std::generic_category().message(error);
}

std::string FormatBytes(uint64_t bytes) {
  auto number = static_cast<double>(bytes);
  const char* unit = "B";
  for (const char* larger : {"KiB", "MiB", "GiB", "TiB"}) {
    if (number < 1024) break;
    number /= 1024;
    unit = larger;
  }
  return absl::StrFormat("%.4g %s", number, unit);
}

absl::StatusOr<uint64_t> ParseBytes(absl::string_view source,
                                    absl::string_view text) {
  const std::string upper = absl::AsciiStrToUpper(text);
  absl::string_view digits =
      absl::StripSuffix(absl::StripSuffix(upper, "B"), "I");
  const size_t unit = digits.empty()
                          ? std::string::npos
                          : absl::string_view("KMGT").find(digits.back());
  if (unit != std::string::npos) digits.remove_suffix(1);
  double number = -1;
  const bool is_number = absl::SimpleAtod(digits, &number);
  number = std::ldexp(number, 10 * static_cast<int>(unit + 1));
  if (!is_number || !(number >= 0 && number < 0x1p63)) {
    return absl::InvalidArgumentError(absl::StrCat(
        source, ": '", text, "' is not a size, such as 500M or 2G"));
  }
  return static_cast<uint64_t>(number);
}

}  // namespace kiln
