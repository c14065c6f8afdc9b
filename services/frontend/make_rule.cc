#include "services/frontend/make_rule.h"

#include <glob.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/status_macros.h"

namespace kiln {
namespace {

// Whether Make would put other files in its place. Ninja takes an escape for
// part of the name, so it is not written without need.
bool MatchesOthers(const std::string& path) {
  if (path.find_first_of("[*?") == std::string::npos) return false;
  glob_t found = {};
  const bool matches = glob(path.c_str(), 0, nullptr, &found) == 0;
  globfree(&found);
  return matches;
}

// Make takes the first word of a list for an assignment, if it has an `=`.
absl::StatusOr<std::string> Escape(const std::string& path, bool is_target,
                                   bool is_first) {
  if (path.find_first_of("\n\r\t") != std::string::npos ||
      path.starts_with("~") || path.ends_with("\\") ||
      (path.ends_with(")") && absl::StrContains(path, '('))) {
    return absl::InvalidArgumentError(absl::StrCat(
        "-MD cannot name '", path, "' in a rule for Make: rename it"));
  }
  const std::string special = absl::StrCat(" #:", is_target ? "%" : "|",
                                           MatchesOthers(path) ? "[*?" : "");
  std::string word;
  size_t backslashes = 0;
  for (const char each : path) {
    // Backslashes before an escape have to be escaped too. Make looks twice for
    // a semicolon.
    if (absl::StrContains(special, each)) word.append(backslashes + 1, '\\');
    if (each == ';') word.append(3 * backslashes + 3, '\\');
    if (each == '=' &&
        (is_first || word.find_first_not_of("+?!") == word.npos)) {
      word += "$(strip =)";
    } else {
      word.append(each == '$' ? 2 : 1, each);
    }
    backslashes = each == '\\' ? backslashes + 1 : 0;
  }
  return word;
}

std::string EscapePlainly(absl::string_view path) {
  return absl::StrReplaceAll(path, {{" ", "\\ "}, {"#", "\\#"}, {"$", "$$"}});
}

}  // namespace

std::string RenameFolder(std::string path, const std::filesystem::path& folder,
                         const std::filesystem::path& name) {
  const std::string from = folder / "";
  if (!path.starts_with("/") && path.starts_with(from))
    path.replace(0, from.size(), name / "");
  return path;
}

absl::StatusOr<std::string> FormatRule(const Paths& targets,
                                       Paths prerequisites,
                                       bool escapes_targets) {
  // Ninja does not know the escape that only the first needs.
  const auto plain = std::ranges::find_if(
      prerequisites,
      [](const std::string& path) { return !absl::StrContains(path, '='); });
  if (plain != prerequisites.end())
    std::iter_swap(prerequisites.begin(), plain);
  std::string rule;
  for (const std::string& path : targets) {
    KILN_ASSIGN_OR_RETURN(const std::string word,
                          escapes_targets
                              ? Escape(path, /*is_target=*/true, rule.empty())
                              : path);
    absl::StrAppend(&rule, rule.empty() ? "" : " ", word);
  }
  // "&:" would group the targets.
  rule += rule.ends_with("&") ? " :" : ":";
  for (const std::string& path : prerequisites) {
    const bool is_first = &path == prerequisites.data();
    KILN_ASSIGN_OR_RETURN(const std::string word,
                          Escape(path, /*is_target=*/false, is_first));
    absl::StrAppend(&rule, is_first ? " " : " \\\n  ", word);
  }
  rule += "\n";
  if (!escapes_targets) return rule;
  // CMake would find no rule for a target with an escape that it does not know,
  // and never rebuild. It has no comments, so it reads one that Make skips.
  for (const std::string& path : targets) {
    if (path.find_first_of("%=") == std::string::npos) continue;
    absl::StrAppend(&rule, "# ", EscapePlainly(path), ":");
    for (const std::string& each : prerequisites)
      absl::StrAppend(&rule, " ", EscapePlainly(each));
    rule += "\n";
  }
  return rule;
}

}  // namespace kiln
