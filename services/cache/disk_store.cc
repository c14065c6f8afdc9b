#include "services/cache/disk_store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <limits>
#include <system_error>
#include <tuple>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/base/io.h"
#include "services/base/text.h"
#include "services/base/unique_fd.h"
#include "services/cache/entry.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kBlockBytes = 4096;
constexpr char kUsage[] = "usage";
constexpr char kUnfinished[] = ".part";

// Whatever lies in a shared folder, opening it neither blocks nor leads
// elsewhere.
constexpr int kOpenFlags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;

uint64_t BlocksOf(uint64_t bytes) {
  return (bytes + kBlockBytes - 1) / kBlockBytes;
}

uint64_t SizeOf(const UniqueFd& file) {
  struct stat status;
  return fstat(file.get(), &status) == 0 ? status.st_size : 0;
}

struct File {
  std::string path;
  uint64_t blocks;
  std::pair<int64_t, int64_t> last_use;
};

bool IsHex(absl::string_view text, size_t digits) {
  return text.size() == digits &&
         std::ranges::all_of(text, absl::ascii_isxdigit);
}

// KEY, or KEY.RANDOM.part.
bool IsOwnName(absl::string_view name) {
  if (absl::ConsumeSuffix(&name, kUnfinished))
    name = name.substr(0, name.rfind('.'));
  return IsHex(name, 2 * sizeof(CacheKey));
}

// The entries, and what killed writers have left of theirs.
std::vector<File> Scan(const fs::path& folder) {
  std::vector<File> files;
  std::error_code ignored;
  for (fs::directory_iterator shard(folder, ignored), end; shard != end;
       shard.increment(ignored)) {
    if (!IsHex(shard->path().filename().native(), 2) ||
        shard->is_symlink(ignored))
      continue;
    for (fs::directory_iterator file(shard->path(), ignored); file != end;
         file.increment(ignored)) {
      struct stat status;
      if (IsOwnName(file->path().filename().native()) &&
          lstat(file->path().c_str(), &status) == 0 &&
          !S_ISDIR(status.st_mode)) {
        files.push_back({file->path(),
                         BlocksOf(status.st_size),
                         {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}});
      }
    }
  }
  return files;
}

// Unless another process is at it.
void Trim(const fs::path& folder, const UniqueFd& usage, uint64_t most_blocks) {
  if (flock(usage.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return;
  const uint64_t counted = SizeOf(usage);
  std::vector<File> files = Scan(folder);
  std::ranges::sort(files, {}, &File::last_use);
  uint64_t blocks = 0;
  for (const File& file : files) blocks += file.blocks;
  for (const File& file : files) {
    if (blocks <= most_blocks) break;
    unlink(file.path.c_str());
    blocks -= file.blocks;
  }
  const uint64_t added_meanwhile = std::max(SizeOf(usage), counted) - counted;
  std::ignore =
      ftruncate(usage.get(), static_cast<off_t>(blocks + added_meanwhile));
}

// The kernel's own stamps move in ticks, which several uses can share.
void MarkUsed(const UniqueFd& file) {
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  const timespec times[] = {now, now};
  // Only the owner may name a time.
  if (futimens(file.get(), times) != 0) futimens(file.get(), nullptr);
}

}  // namespace

fs::path DiskStore::PathOf(const CacheKey& key) const {
  const std::string name = absl::BytesToHexString(BytesOf(key));
  return folder_ / name.substr(0, 2) / name;
}

Store::Value DiskStore::Get(const CacheKey& key) {
  const UniqueFd file(open(PathOf(key).c_str(), O_RDONLY | kOpenFlags));
  if (!file.valid()) return nullptr;
  const uint64_t size = SizeOf(file);
  std::string entry(size <= std::numeric_limits<int>::max() ? size : 0, '\0');
  const bool is_read =
      TEMP_FAILURE_RETRY(read(file.get(), entry.data(), entry.size())) ==
      std::ssize(entry);
  const std::optional<absl::string_view> value =
      is_read ? DecodeEntry(key, entry) : std::nullopt;
  if (!value) {
    ++errors_;
    return nullptr;
  }
  ++hits_;
  MarkUsed(file);
  entry.erase(0, entry.size() - value->size());
  return std::make_shared<const std::string>(std::move(entry));
}

void DiskStore::Put(const CacheKey& key, Value value) {
  const std::string entry = EncodeEntry(key, *value);
  const uint64_t limit = limit_bytes_ / kBlockBytes;
  const uint64_t trimmed = limit - limit / 5;
  const uint64_t blocks = BlocksOf(entry.size());
  if (blocks > trimmed) return;

  const fs::path path = PathOf(key);
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  const UniqueFd usage(open((folder_ / kUsage).c_str(),
                            O_WRONLY | O_APPEND | O_CREAT | kOpenFlags, 0666));
  // If the count has been lost, the entries are counted again.
  const bool is_uncounted = SizeOf(usage) == 0;
  // Counted first, so that a kill can only make the count too high.
  if (!WriteAll(usage.get(), std::string(blocks, '\0')).ok() ||
      !Write(path, entry))
    ++errors_;
  if (is_uncounted ? usage.valid() : SizeOf(usage) > limit)
    Trim(folder_, usage, trimmed);
}

// There is no fsync: the checksum finds what a loss of power leaves.
bool DiskStore::Write(const fs::path& path, absl::string_view entry) {
  uint64_t random = 0;
  std::ignore = getrandom(&random, sizeof random, GRND_NONBLOCK);
  const std::string temporary =
      absl::StrCat(path.string(), ".", absl::Hex(random), kUnfinished);
  const UniqueFd file(
      open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | kOpenFlags, 0666));
  if (!file.valid()) return false;
  if (WriteAll(file.get(), entry).ok()) {
    MarkUsed(file);
    if (rename(temporary.c_str(), path.c_str()) == 0) return true;
  }
  unlink(temporary.c_str());
  return false;
}

absl::Status DiskStore::Clear() {
  absl::Status status;
  for (const File& file : Scan(folder_)) {
    if (unlink(file.path.c_str()) != 0 && errno != ENOENT) {
      status.Update(absl::InternalError(
          absl::StrCat("cannot remove ", file.path, ": ", ErrnoText(errno))));
    }
  }
  unlink((folder_ / kUsage).c_str());
  return status;
}

v1::CacheTier DiskStore::Describe(bool count_entries) const {
  v1::CacheTier tier;
  tier.set_name("disk");
  tier.set_location(ValidUtf8(folder_.parent_path().string()));
  tier.set_limit_bytes(limit_bytes_);
  tier.set_hits(hits_);
  tier.set_errors(errors_);
  uint64_t blocks = 0;
  if (count_entries) {
    const std::vector<File> files = Scan(folder_);
    for (const File& file : files) blocks += file.blocks;
    tier.set_entries(std::ranges::count_if(files, [](const File& file) {
      return !file.path.ends_with(kUnfinished);
    }));
  } else {
    blocks = SizeOf(
        UniqueFd(open((folder_ / kUsage).c_str(), O_RDONLY | kOpenFlags)));
  }
  tier.set_size_bytes(blocks * kBlockBytes);
  return tier;
}

}  // namespace kiln
