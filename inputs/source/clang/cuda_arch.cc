#include "inputs/source/clang/cuda_arch.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

namespace kiln::source {
namespace {

constexpr absl::string_view kCudaArch = "__CUDA_ARCH__";
constexpr std::array kAmdPrefixes = {"__HIP", "__AMDGCN", "__AMDGPU", "__GFX",
                                     "__gfx"};

bool IsInWord(char c) { return absl::ascii_isalnum(c) || c == '_'; }

// Of the comment, string, word or other character that `text` starts with.
size_t TokenLength(absl::string_view text) {
  if (absl::StartsWith(text, "//")) return text.find('\n');
  if (absl::StartsWith(text, "/*"))
    return std::min(text.find("*/", 2), text.size()) + 2;
  if (absl::StartsWith(text, "'\"'")) return 3;
  size_t end = 1;
  if (text[0] == '"') {
    while (end < text.size() && text[end] != '"' && text[end] != '\n')
      end += text[end] == '\\' ? 2 : 1;
    return end + 1;
  }
  while (IsInWord(text[0]) && end < text.size() && IsInWord(text[end])) ++end;
  return end;
}

std::vector<absl::string_view> WordsOf(absl::string_view text) {
  std::vector<absl::string_view> words;
  while (!text.empty()) {
    const absl::string_view token = text.substr(0, TokenLength(text));
    if (IsInWord(token[0])) words.push_back(token);
    text.remove_prefix(token.size());
  }
  return words;
}

// Whether AMD's chips may have that macro.
bool IsAmds(absl::string_view word, v1::Language language) {
  if (language == v1::LANGUAGE_CUDA &&
      (absl::StartsWith(word, "__HIP_PLATFORM_") ||
       absl::StartsWith(word, "__HIP_ARCH_")))
    return false;
  return std::ranges::any_of(kAmdPrefixes, [&](const char* prefix) {
    return absl::StartsWith(word, prefix);
  });
}

}  // namespace

bool KnowsOnlyCudaArch(absl::string_view source, v1::Language language) {
  if (!absl::StrContains(source, kCudaArch)) return false;
  const std::vector<absl::string_view> words = WordsOf(source);
  return std::ranges::count(words, kCudaArch) != 0 &&
         std::ranges::none_of(words, [&](absl::string_view word) {
           return IsAmds(word, language);
         });
}

bool IsCudaArch(absl::string_view macro) {
  return macro.substr(0, macro.find('=')) == kCudaArch;
}

bool DefinesCudaArch(absl::string_view source, uint32_t line) {
  const std::vector<absl::string_view> lines = absl::StrSplit(source, '\n');
  if (line == 0 || line > lines.size()) return false;
  const std::vector<absl::string_view> words = WordsOf(lines[line - 1]);
  return words.size() >= 2 && words[0] == "define" && words[1] == kCudaArch;
}

}  // namespace kiln::source
