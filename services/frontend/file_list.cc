#include "services/frontend/file_list.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <filesystem>
#include <memory>
#include <system_error>

#include "absl/strings/str_join.h"
#include "services/base/digest.h"
#include "services/base/unique_fd.h"

namespace kiln {
namespace {

using local::v1::Sighting;
using Identity = std::pair<uint64_t, uint64_t>;

// Empty for a file so new that another write might leave it the same: some file
// systems count whole seconds, and some clocks disagree.
std::string StampOf(const struct stat& file) {
  if (file.st_ctim.tv_sec + 3 > std::time(nullptr)) return "";
  const int64_t fields[] = {static_cast<int64_t>(file.st_dev),
                            static_cast<int64_t>(file.st_ino), file.st_size,
                            file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
  return {reinterpret_cast<const char*>(fields), sizeof fields};
}

struct Content {
  std::string bytes;
  // From before the reading, and empty unless it held throughout.
  std::string stamp;
};

std::optional<Content> ReadFile(const std::string& path) {
  const UniqueFd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status = {};
  if (fstat(file.get(), &status) != 0) return std::nullopt;
  Content content = {.stamp = StampOf(status)};
  size_t size = 0;
  for (content.bytes.resize(status.st_size + 1);;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(
        file.get(), content.bytes.data() + size, content.bytes.size() - size));
    if (count < 0) return std::nullopt;
    if (count == 0) break;
    size += count;
    if (size == content.bytes.size()) content.bytes.resize(2 * size);
  }
  content.bytes.resize(size);
  if (fstat(file.get(), &status) != 0 || StampOf(status) != content.stamp)
    content.stamp.clear();
  return content;
}

std::vector<std::string> NamesIn(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator each(folder, error), end;
       each != end; each.increment(error))
    names.push_back(each->path().filename());
  std::ranges::sort(names);
  return names;
}

std::string HashText(absl::string_view content) {
  return std::string(BytesOf(HashOf(content)));
}

// Gives Sighting.first.
class Firsts {
 public:
  uint32_t Of(const Sighting& sighting, Identity identity) {
    ++count_;
    return sighting.kind() == Sighting::KIND_MISSING
               ? 0
               : seen_.emplace(identity, count_).first->second;
  }

 private:
  absl::flat_hash_map<Identity, uint32_t> seen_;
  uint32_t count_ = 0;
};

}  // namespace

std::optional<struct stat> FileList::Look(const std::string& path) {
  struct stat file = {};
  if (Add(Examine(path, file)).sighting.kind() == Sighting::KIND_MISSING)
    return std::nullopt;
  if (S_ISREG(file.st_mode) || S_ISDIR(file.st_mode)) return file;
  is_incomplete_ = true;
  // A device may never end, and counts as empty.
  const auto [pipe, is_new] = pipes_.try_emplace(path);
  if (is_new && S_ISFIFO(file.st_mode))
    pipe->second = ReadFile(path).value_or(Content()).bytes;
  file.st_size = std::ssize(pipe->second);
  return file;
}

std::optional<std::string> FileList::Read(const std::string& path) {
  if (!index_.contains(path)) Look(path);
  if (const auto pipe = pipes_.find(path); pipe != pipes_.end())
    return pipe->second;
  std::optional<Content> content = ReadFile(path);
  if (!content) {
    is_incomplete_ = true;
    return std::nullopt;
  }
  Item item = items_[index_.at(path)];
  if (content->stamp.empty() || content->stamp != item.sighting.stamp()) {
    item.sighting.set_hash(HashText(content->bytes));
    item.sighting.set_stamp(content->stamp);
  }
  Add(std::move(item));
  return std::move(content->bytes);
}

std::vector<std::string> FileList::List(const std::string& folder) {
  struct stat file = {};
  Item item = Examine(folder, file);
  std::vector<std::string> names = NamesIn(folder);
  item.sighting.set_hash(HashText(absl::StrJoin(names, "/")));
  Add(std::move(item));
  return names;
}

std::string FileList::Hash(const std::string& path) {
  struct stat file = {};
  Item item = Examine(path, file);
  if (item.sighting.kind() == Sighting::KIND_FILE) {
    HashFile(file, item.sighting);
    is_incomplete_ |= item.sighting.hash().empty();
  }
  is_incomplete_ |= item.sighting.kind() == Sighting::KIND_UNSPECIFIED;
  std::string hash = item.sighting.hash();
  Add(std::move(item));
  return hash;
}

void FileList::HashFile(const struct stat& file, Sighting& sighting) const {
  constexpr off_t kLargeBytes = 256 << 10;
  const std::string stamp = StampOf(file);
  const bool is_kept =
      hashes_ != nullptr && file.st_size >= kLargeBytes && !stamp.empty();
  const CacheKey key =
      is_kept ? HashOf("hash " + stamp + sighting.path()) : CacheKey();
  if (const Store::Value known = is_kept ? hashes_->Get(key) : nullptr) {
    sighting.set_hash(*known);
    sighting.set_stamp(stamp);
  } else if (const std::optional<Content> content = ReadFile(sighting.path())) {
    sighting.set_hash(HashText(content->bytes));
    sighting.set_stamp(content->stamp);
    if (is_kept && content->stamp == stamp)
      hashes_->Put(key, std::make_shared<const std::string>(sighting.hash()));
  }
}

bool FileList::Adopt(const Sightings& sightings) {
  std::vector<Item> found;
  found.reserve(sightings.size());
  Firsts firsts;
  for (const Sighting& then : sightings) {
    struct stat file = {};
    Item& item = found.emplace_back(Examine(then.path(), file));
    Sighting& now = item.sighting;
    if (now.kind() != then.kind() ||
        firsts.Of(now, item.identity) != then.first())
      return false;
    if (then.hash().empty()) continue;
    if (now.kind() == Sighting::KIND_FOLDER) {
      now.set_hash(HashText(absl::StrJoin(NamesIn(then.path()), "/")));
    } else if (!then.stamp().empty() && then.stamp() == StampOf(file)) {
      now = then;
    } else {
      HashFile(file, now);
    }
    if (now.hash() != then.hash()) return false;
  }
  for (Item& item : found) Add(std::move(item));
  return true;
}

void FileList::Forget(const std::string& path) {
  if (const auto place = index_.find(path); place != index_.end())
    items_[place->second].is_forgotten = true;
}

std::optional<Sightings> FileList::Export(bool only_part) const {
  if (has_changed_ || is_incomplete_) return std::nullopt;
  Sightings sightings;
  Firsts firsts;
  for (const Item& item : items_) {
    if (item.is_forgotten || (only_part && item.part != part_)) continue;
    Sighting& sighting = *sightings.Add() = item.sighting;
    sighting.set_first(firsts.Of(sighting, item.identity));
  }
  return sightings;
}

FileList::Item FileList::Examine(const std::string& path, struct stat& file) {
  Item item;
  item.sighting.set_path(path);
  // Whatever the cause, a compiler finds no file there.
  item.sighting.set_kind(stat(path.c_str(), &file) != 0 ? Sighting::KIND_MISSING
                         : S_ISDIR(file.st_mode)        ? Sighting::KIND_FOLDER
                         : S_ISREG(file.st_mode) ? Sighting::KIND_FILE
                                                 : Sighting::KIND_UNSPECIFIED);
  item.identity = {file.st_dev, file.st_ino};
  return item;
}

FileList::Item& FileList::Add(Item item) {
  item.part = part_;
  const auto [place, is_new] =
      index_.try_emplace(item.sighting.path(), items_.size());
  if (is_new) return items_.emplace_back(std::move(item));
  Item& old = items_[place->second];
  const std::string& hash = item.sighting.hash();
  has_changed_ |= old.sighting.kind() != item.sighting.kind() ||
                  old.identity != item.identity ||
                  (!hash.empty() && !old.sighting.hash().empty() &&
                   hash != old.sighting.hash());
  old.part = part_;
  if (!hash.empty() || has_changed_) old = std::move(item);
  return old;
}

}  // namespace kiln
