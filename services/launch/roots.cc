#include "services/launch/roots.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "services/steps/scratch.h"

namespace kiln::launch {
namespace {

namespace fs = std::filesystem;

constexpr char kStandIn[] = "/kiln-root-";
constexpr size_t kNone = absl::string_view::npos;

size_t Find(absl::string_view text, absl::string_view part, size_t from) {
  const void* found =
      memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? kNone
                          : static_cast<const char*>(found) - text.data();
}

bool IsOfName(char c) {
  return absl::ascii_isalnum(c) || absl::StrContains("_.+-@", c) || c < 0;
}

// As in "-I/src", and unlike in "/usr/src".
bool CanStartPath(absl::string_view before) {
  size_t start = before.size();
  while (start > 0 && IsOfName(before[start - 1])) --start;
  return start == before.size() || (absl::StrContains("-@", before[start]) &&
                                    (start == 0 || before[start - 1] != '/'));
}

size_t FindPath(absl::string_view text, absl::string_view path, size_t from) {
  for (; (from = Find(text, path, from)) != kNone; ++from) {
    const size_t end = from + path.size();
    if (CanStartPath(text.substr(0, from)) &&
        (end == text.size() || !IsOfName(text[end])))
      break;
  }
  return from;
}

template <typename Finder>
void Replace(std::string& text, absl::string_view old, absl::string_view with,
             Finder find) {
  const absl::string_view whole = text;
  std::string result;
  size_t done = 0;
  for (size_t at; (at = find(whole, old, done)) != kNone;
       done = at + old.size()) {
    if (done == 0) result.reserve(whole.size() + whole.size() / 8);
    absl::StrAppend(&result, whole.substr(done, at - done), with);
  }
  if (done == 0) return;
  absl::StrAppend(&result, whole.substr(done));
  text = std::move(result);
}

std::string OutermostWith(fs::path folder, const char* name) {
  std::string found;
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    if (access((folder / name).c_str(), F_OK) == 0) found = folder;
  }
  return found;
}

std::string SourcesOf(const std::string& build) {
  std::ifstream cache(build + "/CMakeCache.txt");
  for (std::string line; !build.empty() && std::getline(cache, line);) {
    if (absl::string_view rest = line;
        absl::ConsumePrefix(&rest, "CMAKE_HOME_DIRECTORY:INTERNAL="))
      return std::string(rest);
  }
  return "";
}

}  // namespace

bool Contains(absl::string_view text, absl::string_view part) {
  return Find(text, part, 0) != kNone;
}

Roots::Roots(const std::vector<std::string>& folders, bool is_project)
    : is_project_(is_project) {
  for (size_t i = 0; i < folders.size(); ++i) {
    if (folders[i].empty()) continue;
    // Each kind of text would escape another path in its own way.
    if (!IsPlainPath(folders[i]) || folders[i] == "/" ||
        Contains(folders[i], kStandIn)) {
      *this = {};
      return;
    }
    roots_.push_back({folders[i], absl::StrCat(kStandIn, i)});
  }
  // Of two that are the same, the first counts.
  std::ranges::sort(roots_, {}, [](const Root& root) {
    return std::pair(-std::ssize(root.path), root.stand_in);
  });
}

Roots Roots::Around(const std::string& folder) {
  const std::string build = OutermostWith(folder, "CMakeCache.txt");
  const std::string sources = SourcesOf(build);
  const std::string repository =
      OutermostWith(sources.empty() ? folder : sources, ".git");
  if (build.empty() && repository.empty())
    return {{"", "", "", folder}, /*is_project=*/false};
  return {{build, sources, repository}, /*is_project=*/true};
}

std::string Roots::Hide(std::string text) const {
  for (const Root& root : roots_)
    Replace(text, root.path, root.stand_in, FindPath);
  return text;
}

std::string Roots::Show(std::string text) const {
  for (const Root& root : roots_) Replace(text, root.stand_in, root.path, Find);
  return text;
}

bool Roots::has_build_folder() const {
  return std::ranges::count(roots_, absl::StrCat(kStandIn, 0),
                            &Root::stand_in) > 0;
}

bool Roots::IsNamedInBinary(absl::string_view bytes) const {
  const auto has_numbers_of = [&](absl::string_view text) {
    return Contains(
        bytes, absl::StrJoin(std::vector<int>(text.begin(), text.end()), ", "));
  };
  return IsNamedIn(bytes) || std::ranges::any_of(roots_, [&](const Root& root) {
           return has_numbers_of(root.stand_in) ||
                  has_numbers_of(root.path + "/");
         });
}

bool Roots::IsNamedIn(absl::string_view text) const {
  return !empty() && (Contains(text, kStandIn) ||
                      std::ranges::any_of(roots_, [&](const Root& root) {
                        return FindPath(text, root.path, 0) != kNone;
                      }));
}

}  // namespace kiln::launch
