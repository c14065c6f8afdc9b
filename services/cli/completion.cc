#include "services/cli/completion.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/async/wait.h"
#include "services/cache/cache_options.h"
#include "services/cli/command_line.h"
#include "services/pool/pool.h"

namespace kiln {
namespace {

using Words = std::vector<std::string>;

// Those of this installation, since a server might keep the shell waiting.
Words Architectures() {
  Words names;
  const auto pool =
      Pool::Create({}, MakeToolchainStore({.folder = DefaultCacheFolder()}));
  if (!pool.ok()) return names;
  const auto listing = Wait((*pool)->Targets({}));
  if (!listing.ok()) return names;
  for (const v1::Target& target : (*listing)->listing().targets()) {
    for (const v1::Architecture& architecture : target.architectures())
      names.push_back(architecture.name());
  }
  return names;
}

Words ValuesOf(const std::string& type) {
  if (type.starts_with("ARCH")) return Architectures();
  if (type.find('|') == std::string::npos) return {};
  return absl::StrSplit(type, '|');
}

// Those that `word` may become, if its first `kept` characters stay.
std::string Match(std::string_view word, size_t kept, const Words& endings) {
  std::string lines;
  for (const std::string& ending : endings) {
    if (ending.starts_with(word.substr(kept)))
      absl::StrAppend(&lines, std::string(word.substr(0, kept)), ending, "\n");
  }
  return lines;
}

}  // namespace

std::string Complete(absl::Span<const char* const> words) {
  if (words.empty()) return "";
  const Syntax program = DescribeSyntax();
  const Syntax* command = &program;
  std::string flag;
  for (const char* word : words.first(words.size() - 1)) {
    const auto named =
        std::ranges::find(command->commands, word, &Syntax::name);
    if (named != command->commands.end()) command = &*named;
    flag = word;
  }
  const std::string_view last = words.back();
  if (last.starts_with("--") && last.find('=') != std::string_view::npos)
    flag = last.substr(0, last.find('='));
  const auto type = command->flags.find(flag);
  if (type != command->flags.end() && !type->second.empty())
    return Match(last, last.find_last_of(",=") + 1, ValuesOf(type->second));

  Words names;
  if (last.starts_with('-')) {
    for (const auto& [name, unused] : command->flags) names.push_back(name);
  } else {
    for (const Syntax& each : command->commands) names.push_back(each.name);
  }
  return Match(last, 0, names);
}

}  // namespace kiln
