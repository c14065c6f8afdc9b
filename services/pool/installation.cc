#include "services/pool/installation.h"

#include <sys/stat.h>

#include <algorithm>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"

namespace kiln {

namespace fs = std::filesystem;

Installation::Installation(const std::vector<std::string>& command)
    : command_(command) {
  std::error_code ignored;
  Add(command[0]);
  const fs::path folder =
      fs::weakly_canonical(command[0], ignored).parent_path();
  Add(folder / "inputs");
  Add(folder / "plugins");
  for (absl::string_view argument : command) {
    if (absl::ConsumePrefix(&argument, "--plugin=")) {
      fs::path plugin = std::string(argument);
      Add(plugin);
      Add(plugin.replace_extension());
    } else if (absl::ConsumePrefix(&argument, "--assembler=")) {
      Add(std::string(argument.substr(argument.find('=') + 1)));
    }
  }
  std::ranges::sort(files_);
}

// The time of the last change cannot be set back, as that of modification can.
bool Installation::ReadStamp(const std::string& path, Stamp& stamp) {
  struct stat file = {};
  stat(path.c_str(), &file);
  stamp = {file.st_dev, file.st_ino, static_cast<uint64_t>(file.st_size),
           static_cast<uint64_t>(file.st_ctim.tv_sec),
           static_cast<uint64_t>(file.st_ctim.tv_nsec)};
  return S_ISDIR(file.st_mode);
}

void Installation::Add(const fs::path& path, int depth) {
  constexpr int kMostDepth = 8;
  if (!ReadStamp(path, files_.emplace_back(path, Stamp()).second) ||
      depth == kMostDepth)
    return;
  std::error_code ignored;
  for (fs::directory_iterator entry(path, ignored), end; entry != end;
       entry.increment(ignored)) {
    Add(entry->path(), depth + 1);
  }
}

bool Installation::IsUnchanged() const {
  return std::ranges::all_of(files_, [](const auto& file) {
    Stamp now;
    ReadStamp(file.first, now);
    return now == file.second;
  });
}

Sha256 Installation::Hash() const {
  std::string text = absl::StrJoin(command_, "\n");
  for (const auto& [path, stamp] : files_)
    absl::StrAppend(&text, "\n", path, " ", absl::StrJoin(stamp, " "));
  return HashOf(text);
}

}  // namespace kiln
