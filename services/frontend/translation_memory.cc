#include "services/frontend/translation_memory.h"

#include <sys/stat.h>

#include <cstdlib>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "services/frontend/installed.h"
#include "services/frontend/run_memory.h"

namespace kiln {
namespace {

using worker::v1::Translation;

// What clang reads of the environment, and which clang it is.
std::string DescribeSetting() {
  std::string text;
  for (const char* name :
       {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "OBJC_INCLUDE_PATH",
        "OBJCPLUS_INCLUDE_PATH", "SOURCE_DATE_EPOCH"}) {
    if (const char* value = std::getenv(name))
      absl::StrAppend(&text, name, "=", value, std::string(1, 0));
  }
  for (const char* name : {"kiln-worker", "inputs/libkiln_source.so"}) {
    struct stat file = {};
    stat((LibraryFolder() / name).c_str(), &file);
    absl::StrAppend(&text, file.st_ino, " ", file.st_size, " ",
                    file.st_ctim.tv_sec, ".", file.st_ctim.tv_nsec, "\n");
  }
  return text;
}

template <typename Renaming>
void Rename(const Renaming& renaming, std::string& path) {
  for (const auto& [from, to] : renaming) {
    // The second is for the folder itself.
    if (!path.starts_with(from) && path + "/" != from) continue;
    const bool is_folder = path.size() < from.size();
    path.replace(0, from.size(), to, 0, to.size() - (is_folder ? 1 : 0));
    return;
  }
}

template <typename Renaming>
void Rename(const Renaming& renaming, Sightings& sightings) {
  for (local::v1::Sighting& each : sightings)
    Rename(renaming, *each.mutable_path());
}

template <typename Renaming>
void Rename(const Renaming& renaming, Translation& translation) {
  for (std::string& path : *translation.mutable_prerequisites())
    Rename(renaming, path);
  for (v1::Diagnostic& diagnostic :
       *translation.mutable_result()->mutable_diagnostics()) {
    absl::StrReplaceAll(renaming, diagnostic.mutable_message());
    if (diagnostic.has_position())
      Rename(renaming, *diagnostic.mutable_position()->mutable_file());
  }
}

}  // namespace

TranslationMemory::TranslationMemory(Store& store,
                                     const worker::v1::FrontendJob& job)
    : store_(store), job_(job), setting_(DescribeSetting()) {}

std::optional<Translation> TranslationMemory::Recall() const {
  for (const bool is_portable : {true, false}) {
    const Renaming renaming = FromStored(is_portable);
    const Store::Value value =
        RecallRun(store_, KeyOf(is_portable), [&](Sightings& sightings) {
          Rename(renaming, sightings);
          return FileList().Adopt(sightings);
        });
    Translation translation;
    if (value == nullptr || !translation.ParseFromString(*value)) continue;
    Rename(renaming, translation);
    return translation;
  }
  return std::nullopt;
}

void TranslationMemory::Remember(Translation translation,
                                 Sightings sightings) const {
  if (translation.tells_time()) return;
  // A header that has an absolute path stays where it is, in any checkout. So
  // does one that the environment leads to.
  const bool is_portable = !translation.has_absolute_include() &&
                           !absl::StrContains(setting_, "PATH=");
  const Renaming renaming = ToStored(is_portable);
  Rename(renaming, sightings);
  Rename(renaming, translation);
  translation.mutable_result()->clear_timings();
  RememberRun(
      store_, KeyOf(is_portable), std::move(sightings),
      std::make_shared<const std::string>(translation.SerializeAsString()));
}

std::string TranslationMemory::KeyOf(bool is_portable) const {
  const Renaming renaming = ToStored(is_portable);
  worker::v1::FrontendJob job = job_;
  Rename(renaming, *job.mutable_sdk());
  for (auto* paths :
       {job.mutable_include_folders(), job.mutable_system_folders(),
        job.mutable_forced_headers()}) {
    for (std::string& path : *paths) Rename(renaming, path);
  }
  for (worker::v1::RenamedFolder& each : *job.mutable_renamed_folders())
    Rename(renaming, *each.mutable_folder());
  return absl::StrCat(is_portable ? "portable " : "local ", setting_,
                      job.SerializeAsString());
}

TranslationMemory::Renaming TranslationMemory::ToStored(
    bool is_portable) const {
  Renaming renaming;
  // No path has a NUL.
  const std::string mark(1, 0);
  if (!is_portable) return renaming;
  for (const worker::v1::RenamedFolder& each : job_.renamed_folders()) {
    renaming.emplace_back(
        each.folder(),
        absl::StrCat(mark, renaming.size(), mark, each.name(), mark, "/"));
  }
  return renaming;
}

TranslationMemory::Renaming TranslationMemory::FromStored(
    bool is_portable) const {
  Renaming renaming = ToStored(is_portable);
  for (auto& [from, to] : renaming) from.swap(to);
  return renaming;
}

}  // namespace kiln
