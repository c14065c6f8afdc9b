#include "services/frontend/file_list.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <set>
#include <system_error>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "services/base/digest.h"
#include "services/base/unique_fd.h"

namespace kiln {
namespace {

using local::v1::Sighting;

// What is under a path now, without its content.
class Look {
 public:
  explicit Look(const std::string& path) : path_(path) {
    // Whatever the cause, a compiler finds no file there.
    exists_ = stat(path.c_str(), &file_) == 0;
  }

  // Unspecified for a pipe or a device, whose content is never the same.
  Sighting::Kind kind() const {
    if (!exists_) return Sighting::KIND_MISSING;
    if (S_ISDIR(file_.st_mode)) return Sighting::KIND_FOLDER;
    return S_ISREG(file_.st_mode) ? Sighting::KIND_FILE
                                  : Sighting::KIND_UNSPECIFIED;
  }

  std::pair<uint64_t, uint64_t> identity() const {
    return {file_.st_dev, file_.st_ino};
  }

  std::string stamp() const {
    const int64_t fields[] = {static_cast<int64_t>(file_.st_dev),
                              static_cast<int64_t>(file_.st_ino), file_.st_size,
                              file_.st_ctim.tv_sec, file_.st_ctim.tv_nsec};
    return {reinterpret_cast<const char*>(fields), sizeof fields};
  }

  // Some file systems count whole seconds, and some clocks disagree.
  bool is_new() const { return file_.st_ctim.tv_sec + 3 > std::time(nullptr); }

  // Of a program only the start. Nothing if it cannot be read.
  std::optional<std::string> Read() const {
    if (kind() == Sighting::KIND_FOLDER) return List();
    const UniqueFd file(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    std::string content(4, 0);
    if (pread(file.get(), content.data(), content.size(), 0) < 0)
      return std::nullopt;
    if (IsProgram(content)) return content;
    // One more, which shows a file of /proc that is longer than it says.
    content.resize(file_.st_size + 1);
    if (pread(file.get(), content.data(), content.size(), 0) != file_.st_size)
      return std::nullopt;
    content.pop_back();
    return content;
  }

  static bool IsProgram(const std::string& content) {
    return content == "\177ELF";
  }

  // Empty if it cannot be read.
  std::string Hash() const {
    const std::optional<std::string> content = Read();
    return content ? std::string(BytesOf(HashOf(*content))) : "";
  }

 private:
  std::optional<std::string> List() const {
    std::set<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator each(path_, error), end;
         each != end; each.increment(error))
      names.insert(each->path().filename());
    return error ? std::nullopt : std::optional(absl::StrJoin(names, "/"));
  }

  const std::string& path_;
  struct stat file_ = {};
  bool exists_;
};

// Gives Sighting.first.
class Firsts {
 public:
  uint32_t Of(const Look& look, uint32_t index) {
    return look.kind() == Sighting::KIND_MISSING
               ? 0
               : seen_.emplace(look.identity(), index + 1).first->second;
  }

 private:
  absl::flat_hash_map<std::pair<uint64_t, uint64_t>, uint32_t> seen_;
};

bool HasContent(const Sighting& sighting) {
  return sighting.kind() != Sighting::KIND_MISSING &&
         sighting.kind() != Sighting::KIND_FOLDER;
}

bool IsOfKind(const Look& look, const Sighting& sighting) {
  if (sighting.kind() == Sighting::KIND_LISTING)
    return look.kind() == Sighting::KIND_FOLDER;
  if (sighting.kind() == Sighting::KIND_PROGRAM)
    return look.kind() == Sighting::KIND_FILE;
  return look.kind() == sighting.kind();
}

}  // namespace

void FileList::Note(const std::string& path, bool is_listing) {
  if (is_lost_ || !noted_.emplace(path, is_listing).second) return;
  const Look look(path);
  Sighting& sighting = before_.emplace_back();
  sighting.set_path(path);
  sighting.set_kind(is_listing && look.kind() == Sighting::KIND_FOLDER
                        ? Sighting::KIND_LISTING
                        : look.kind());
  is_lost_ = look.kind() == Sighting::KIND_UNSPECIFIED;
  if (is_lost_ || !HasContent(sighting)) return;
  sighting.set_stamp(look.stamp());
  // Another write might leave the stamp as it is.
  if (look.is_new()) sighting.set_hash(look.Hash());
}

std::optional<Sightings> FileList::Finish(
    absl::FunctionRef<void(absl::string_view)> inspect) const {
  if (is_lost_) return std::nullopt;
  Sightings sightings;
  Firsts firsts;
  for (const Sighting& before : before_) {
    const Look look(before.path());
    if (!IsOfKind(look, before)) return std::nullopt;
    const uint32_t first = firsts.Of(look, sightings.size());
    Sighting& sighting = *sightings.Add() = before;
    sighting.set_first(first);
    if (!HasContent(before)) continue;
    // Before the reading, so that no write can lie between that and the stamp.
    const bool is_new = look.is_new();
    const std::optional<std::string> content = look.Read();
    if (!content || Look(before.path()).stamp() != before.stamp())
      return std::nullopt;
    sighting.set_hash(std::string(BytesOf(HashOf(*content))));
    if (!before.hash().empty() && before.hash() != sighting.hash())
      return std::nullopt;
    if (Look::IsProgram(*content)) {
      if (is_new) return std::nullopt;
      sighting.set_kind(Sighting::KIND_PROGRAM);
    } else {
      if (is_new) sighting.clear_stamp();
      inspect(*content);
    }
  }
  return sightings;
}

bool StillHolds(const Sightings& sightings) {
  Firsts firsts;
  uint32_t index = 0;
  return std::ranges::all_of(sightings, [&](const Sighting& sighting) {
    const Look look(sighting.path());
    if (!IsOfKind(look, sighting) ||
        firsts.Of(look, index++) != sighting.first())
      return false;
    return !HasContent(sighting) || look.stamp() == sighting.stamp() ||
           (sighting.kind() != Sighting::KIND_PROGRAM &&
            look.Hash() == sighting.hash());
  });
}

}  // namespace kiln
