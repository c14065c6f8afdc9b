#include "services/frontend/translation_memory.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>
#include <set>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "services/base/environment.h"

namespace kiln {
namespace {

using local::v1::Run;
using local::v1::Runs;
using local::v1::Translation;

// As for a few branches that differ in their headers.
constexpr int kMostRuns = 4;

// With its length, so that no two lists of fields give the same text.
void Append(std::string& text, absl::string_view field) {
  absl::StrAppend(&text, field.size(), ":", field);
}

// What clang and the loader read of it.
std::string DescribeEnvironment() {
  constexpr absl::string_view kStarts[] = {"CCC_",
                                           "CLANG",
                                           "COMPILER_PATH=",
                                           "CPATH=",
                                           "CPLUS_INCLUDE_PATH=",
                                           "C_INCLUDE_PATH=",
                                           "HIP_CLANG",
                                           "HIP_DEVICE_LIB_PATH=",
                                           "HIP_PATH=",
                                           "LD_",
                                           "LLVM_",
                                           "OBJC",
                                           "PATH=",
                                           "ROCM_PATH=",
                                           "SOURCE_DATE_EPOCH="};
  std::set<absl::string_view> settings;
  for (char** each = environ; *each != nullptr; ++each) {
    if (std::ranges::any_of(kStarts, [&](absl::string_view start) {
          return absl::StartsWith(*each, start);
        }))
      settings.insert(*each);
  }
  std::string text;
  for (const absl::string_view setting : settings) Append(text, setting);
  return text;
}

// Another build of Kiln may check or read clang's output in another way.
std::string DescribeThisProgram() {
  struct stat file = {};
  stat("/proc/self/exe", &file);
  return absl::StrCat(file.st_ino, " ", file.st_size, " ", file.st_ctim.tv_sec,
                      ".", file.st_ctim.tv_nsec);
}

bool TellsTime(absl::string_view text) {
  // Searching for the rarer ends of __DATE__, __TIME__ and __TIMESTAMP__ is
  // quicker.
  return absl::StrContains(text, "DATE__") ||
         absl::StrContains(text, "TIME__") ||
         absl::StrContains(text, "TIMESTAMP__");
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

template <typename Message>
std::optional<Message> Get(Store& store, const CacheKey& key) {
  const Store::Value value = store.Get(key);
  if (Message message; value != nullptr && message.ParseFromString(*value))
    return message;
  return std::nullopt;
}

}  // namespace

TranslationMemory::TranslationMemory(Store& store, const ClangCommand& command,
                                     const std::string& salt)
    : store_(store), command_(command) {
  Append(setting_, salt);
  Append(setting_, DescribeThisProgram());
  Append(setting_, DescribeEnvironment());
  // The list has it too. Here it keeps many edits from crowding each other out.
  std::ifstream source;
  if (std::error_code ignored;
      std::filesystem::is_regular_file(command.words.back(), ignored))
    source.open(command.words.back(), std::ios::binary);
  Append(
      setting_,
      BytesOf(HashOf(std::string(std::istreambuf_iterator<char>(source), {}))));
}

std::optional<Translation> TranslationMemory::Recall() const {
  for (const bool is_portable : {true, false}) {
    const Renaming renaming = FromStored(is_portable);
    Runs runs = Get<Runs>(store_, KeyOfRuns(is_portable)).value_or(Runs());
    for (Run& run : *runs.mutable_runs()) {
      for (local::v1::Sighting& each : *run.mutable_sightings())
        Rename(renaming, *each.mutable_path());
      if (!StillHolds(run.sightings())) continue;
      std::optional<Translation> translation =
          Get<Translation>(store_, HashOf(run.key()));
      if (!translation) continue;
      Rename(renaming, *translation);
      return translation;
    }
  }
  return std::nullopt;
}

LookupObserver& TranslationMemory::Observe() {
  const std::string& program = command_.words.front();
  std::vector<std::string> places = {program};
  if (!absl::StrContains(program, '/')) {
    places = absl::StrSplit(Environment("PATH"), ':');
    for (std::string& place : places)
      place = std::filesystem::path(place) / program;
  }
  for (const std::string& place : places) {
    files_.Note(place, /*is_listing=*/false);
    // A script may go by anything.
    if (std::ifstream(place).get() == '#') files_.LoseTrack();
  }
  return files_;
}

void TranslationMemory::Remember(Translation translation) const {
  bool tells_time = std::ranges::any_of(command_.words, TellsTime);
  bool is_portable = command_.hides_places;
  std::optional<Sightings> sightings =
      files_.Finish([&](absl::string_view text) {
        tells_time |= TellsTime(text);
        // As in an #include of an absolute path, which stays where it is.
        for (const auto& [folder, name] : command_.renamed_folders)
          is_portable &= !absl::StrContains(text, folder);
      });
  if (!sightings || tells_time) return;

  const Renaming renaming = ToStored(is_portable);
  for (local::v1::Sighting& each : *sightings)
    Rename(renaming, *each.mutable_path());
  Rename(renaming, translation);
  translation.mutable_result()->clear_timings();
  auto value =
      std::make_shared<const std::string>(translation.SerializeAsString());
  Runs runs;
  Run& run = *runs.add_runs();
  run.mutable_sightings()->Swap(&*sightings);
  run.set_key(absl::StrCat("translation ", BytesOf(HashOf(*value))));
  store_.Put(HashOf(run.key()), std::move(value));

  const CacheKey key = KeyOfRuns(is_portable);
  Runs older = Get<Runs>(store_, key).value_or(Runs());
  for (Run& each : *older.mutable_runs()) {
    if (runs.runs_size() < kMostRuns) runs.add_runs()->Swap(&each);
  }
  store_.Put(key,
             std::make_shared<const std::string>(runs.SerializeAsString()));
}

CacheKey TranslationMemory::KeyOfRuns(bool is_portable) const {
  const Renaming renaming = ToStored(is_portable);
  std::string text = absl::StrCat("runs ", setting_);
  std::error_code ignored;
  // clang prefers the shell's name for the current folder.
  Append(text,
         is_portable
             ? ""
             : absl::StrCat(std::filesystem::current_path(ignored).string(),
                            "\n", Environment("PWD")));
  bool names_path = false;
  for (std::string word : command_.words) {
    const bool is_next_a_path =
        word == "-I" || word == "-isystem" || word == "-include";
    constexpr absl::string_view kMap = "-ffile-prefix-map=";
    const bool is_map = absl::StartsWith(word, kMap);
    if (is_map) word.erase(0, kMap.size());
    if (std::exchange(names_path, is_next_a_path) || is_map)
      Rename(renaming, word);
    Append(text, word);
  }
  return HashOf(text);
}

TranslationMemory::Renaming TranslationMemory::ToStored(
    bool is_portable) const {
  Renaming renaming;
  // No path has a NUL.
  const std::string mark(1, 0);
  if (!is_portable) return renaming;
  for (const auto& [folder, name] : command_.renamed_folders)
    renaming.emplace_back(
        folder, absl::StrCat(mark, renaming.size(), mark, name, mark, "/"));
  return renaming;
}

TranslationMemory::Renaming TranslationMemory::FromStored(
    bool is_portable) const {
  Renaming renaming = ToStored(is_portable);
  for (auto& [from, to] : renaming) from.swap(to);
  return renaming;
}

}  // namespace kiln
