#include "services/launch/markers.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "re2/re2.h"

namespace kiln::launch {
namespace {

bool Has(absl::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

}  // namespace

std::vector<Marker> MarkersOf(absl::string_view text) {
  std::vector<Marker> markers;
  for (size_t start = text.find('#'); start != text.npos;
       start = text.find('#', start + 1)) {
    if (start > 0 && text[start - 1] != '\n') continue;
    const absl::string_view line =
        text.substr(start, text.find('\n', start) - start);
    const size_t open = line.find('"'), close = line.rfind('"');
    if (line.size() < 3 || line[1] != ' ' || !absl::ascii_isdigit(line[2]) ||
        open == close)
      continue;
    if (!markers.empty())
      markers.back().code.remove_suffix(text.size() - start);
    markers.push_back({line.substr(open + 1, close - open - 1),
                       line.substr(close + 1),
                       text.substr(start + line.size())});
  }
  return markers;
}

void ScanText(absl::string_view text, const Roots& roots, TextTraits& traits) {
  // Only strings matter, and their first character is quick to find.
  static const LazyRE2 kTime = {
      R"("([A-Z][a-z][a-z] [ \d]\d \d{4}|([A-Z][a-z]{2} ){2}[ \d]\d \d\d:\d\d|\d\d:\d\d:\d\d))",
      RE2::Latin1};
  static const LazyRE2 kInclusion = {R"((?i)\.inc(bin|lude(\s|\\t)+\\?"))",
                                     RE2::Latin1};
  traits.tells_time |= Has(text, *kTime);
  traits.reads_files |= Has(text, *kInclusion);
  for (const Marker& marker : MarkersOf(text)) {
    const bool asks = Contains(marker.code, "__builtin_FILE") ||
                      Contains(marker.code, "source_location");
    // To clang, the name of a lambda is its place.
    traits.may_ask_for_path |=
        asks || Contains(marker.code, "__PRETTY_FUNCTION__");
    traits.names_root |=
        roots.IsNamedIn(marker.code) || (asks && roots.IsNamedIn(marker.path));
  }
}

}  // namespace kiln::launch
