#include "services/launch/nvcc_rule.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "services/launch/markers.h"
#include "services/launch/plan.h"

namespace kiln::launch {

absl::StatusOr<std::string> MakeNvccRule(
    const RuleOptions& options, const std::vector<absl::string_view>& texts) {
  absl::flat_hash_set<absl::string_view> seen;
  Words files;
  for (const absl::string_view text : texts) {
    for (const Marker& marker : MarkersOf(text)) {
      const bool is_entry =
          seen.empty() || absl::StartsWith(marker.flags, " 1");
      if (!is_entry || absl::StartsWith(marker.path, "<") ||
          !seen.insert(marker.path).second)
        continue;
      if (absl::StrContains(marker.path, '\\')) return UnknownPlan(marker.path);
      if (options.has_system_headers || !absl::StrContains(marker.flags, '3'))
        files.push_back(absl::StrReplaceAll(marker.path, {{" ", "\\ "}}));
    }
  }
  std::string rule = absl::StrCat(options.target, " : ",
                                  absl::StrJoin(files, " \\\n    "), "\n");
  for (size_t i = 1; options.has_header_targets && i < files.size(); ++i)
    absl::StrAppend(&rule, "\n", files[i], ":\n");
  return rule;
}

}  // namespace kiln::launch
