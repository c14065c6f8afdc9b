#include "services/server/tokens.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/base/secrets.h"

namespace kiln {
namespace {

constexpr size_t kShortestToken = 16;

// Such as "k8s", "nightly2", "RESEARCH" or "MachineLearning".
bool IsWord(absl::string_view piece) {
  constexpr size_t kShort = 4, kLongest = 24;
  for (size_t i = 0;
       i < kShort && piece.size() > kShort && absl::ascii_isdigit(piece.back());
       ++i)
    piece.remove_suffix(1);
  if (piece.size() <= kShort) return true;
  const auto capitals = std::ranges::count_if(piece, absl::ascii_isupper);
  const std::vector<absl::string_view> small_runs = absl::StrSplit(
      piece, absl::ByAnyChar("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), absl::SkipEmpty());
  return piece.size() <= kLongest &&
         std::ranges::all_of(piece, absl::ascii_isalpha) &&
         (4 * capitals <= std::ssize(piece) ||
          std::ranges::all_of(small_runs, [](absl::string_view run) {
            return run.size() >= 3;
          }));
}

// Rather than drawn at random. So are $CI_TOKEN, {{token}} and a row of dashes.
bool IsMadeOfWords(absl::string_view text) {
  const std::vector<absl::string_view> pieces = absl::StrSplit(
      text, absl::ByAnyChar(R"(!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)"));
  return std::ranges::all_of(pieces, IsWord);
}

// Empty if `words` are sound.
absl::string_view FindFault(const std::vector<absl::string_view>& words) {
  const absl::string_view token = words.back();
  if (words.size() > 2 || !IsToken(token))
    return "a line is TOKEN or TENANT TOKEN, and a token is printable ASCII";
  if (token.size() < kShortestToken) {
    return "the token is missing, or has fewer than 16 characters; `openssl "
           "rand -hex 16` makes one";
  }
  if (IsMadeOfWords(token)) {
    return "the token is made of words, as a name or a variable is; `openssl "
           "rand -hex 16` makes one that is random";
  }
  if (words.size() == 1) return "";
  if (absl::ascii_ispunct(words[0].front()) && words[0].front() != '_')
    return "a tenant's name starts with a letter or a digit, and a comment "
           "with #";
  if (words[0].size() >= kShortestToken && !IsMadeOfWords(words[0])) {
    return "the tenant's name, which is logged, looks like a secret; a line is "
           "TENANT TOKEN, with a name made of words";
  }
  return "";
}

}  // namespace

absl::StatusOr<TenantsByToken> ParseTokens(absl::string_view path,
                                           absl::string_view text) {
  TenantsByToken tenants;
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const auto refuse = [&, at = ++number](absl::string_view why) {
      return absl::InvalidArgumentError(absl::StrCat(path, ":", at, ": ", why));
    };
    std::vector<absl::string_view> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
    words.erase(std::ranges::find_if(words,
                                     [](absl::string_view word) {
                                       return absl::StartsWith(word, "#");
                                     }),
                words.end());
    if (words.empty()) continue;
    if (const absl::string_view fault = FindFault(words); !fault.empty())
      return refuse(fault);
    const Sha256 hash = HashOf(words.back());
    const std::string tenant =
        words.size() == 2
            ? std::string(words[0])
            : "token-" + absl::BytesToHexString(BytesOf(hash).substr(0, 8));
    if (!tenants.emplace(hash, tenant).second)
      return refuse("the token is on an earlier line too");
  }
  return tenants;
}

}  // namespace kiln
