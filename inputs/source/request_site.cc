#include "inputs/source/request_site.h"

#include <algorithm>
#include <csignal>
#include <utility>

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace kiln::source {
namespace {

constexpr uint64_t kMemoryBytes = 256 << 20;

// There are no links, so `..` is the folder that the name shows.
std::string Normal(const std::string& path) {
  llvm::SmallString<256> name(path);
  llvm::sys::path::remove_dots(name, /*remove_dot_dot=*/true);
  return std::string(name);
}

Site::Entry EntryOf(const std::string& name, std::optional<uint64_t> size) {
  const auto [low, high] =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(name));
  return {
      .is_folder = !size, .size = size.value_or(0), .identity = {low, high}};
}

}  // namespace

RequestSite::RequestSite(const v1::Source& source,
                         std::vector<const HeaderSet*> offered, Memory& memory,
                         Loader& loader)
    : offered_(std::move(offered)), memory_(memory), loader_(loader) {
  for (const v1::Header& header : source.headers())
    sent_[Normal(header.name())] = {&header.text()};
}

std::optional<Site::Entry> RequestSite::Look(const std::string& path) {
  const std::string name = Normal(path);
  if (!name.starts_with('/')) {
    const std::string& state = list_[name] = Describe(name);
    if (const auto file = sent_.find(name); file != sent_.end())
      return EntryOf(name, file->second.text->size());
    if (!state.empty()) return EntryOf(name, std::nullopt);
  }
  for (const HeaderSet* set : offered_) {
    if (const auto file = set->files().find(name); file != set->files().end())
      return EntryOf(name, file->second.size);
    if (set->files().HasFolder(name)) return EntryOf(name, std::nullopt);
  }
  return std::nullopt;
}

std::optional<std::string> RequestSite::Read(const std::string& path) {
  const std::string name = Normal(path);
  if (const auto file = sent_.find(name); file != sent_.end())
    return *file->second.text;
  for (const HeaderSet* set : offered_) {
    const auto file = set->files().find(name);
    if (file == set->files().end()) continue;
    std::optional<std::string> content = HeaderSet::Read(file->second);
    // This worker's toolchain is gone. The pool gives a killed worker's job to
    // a new one, whose fingerprint then shows what has happened.
    if (!content) std::raise(SIGKILL);
    return content;
  }
  return std::nullopt;
}

std::vector<std::string> RequestSite::List(const std::string& folder) {
  std::vector<std::string> names;
  for (const HeaderSet* set : offered_)
    llvm::append_range(names, set->files().List(Normal(folder)));
  return names;
}

void RequestSite::Remember(const std::string& key, Value value) {
  constexpr uint64_t kBytesOfNode = 200;
  uint64_t bytes = kBytesOfNode + key.size() + value->size();
  for (const auto& [name, state] : list_) bytes += kBytesOfNode + name.size();
  memory_.items.push_front({key, list_, std::move(value), bytes});
  memory_.bytes += bytes;
  // Recall looks at each.
  constexpr size_t kMostItems = 1024;
  while (memory_.bytes > kMemoryBytes || memory_.items.size() > kMostItems) {
    memory_.bytes -= memory_.items.back().bytes;
    memory_.items.pop_back();
  }
}

Site::Value RequestSite::Recall(const std::string& key) {
  const auto item =
      std::ranges::find_if(memory_.items, [&](const Memory::Item& each) {
        return each.key == key &&
               std::ranges::all_of(each.list, [&](const auto& seen) {
                 return Describe(seen.first) == seen.second;
               });
      });
  if (item == memory_.items.end()) return nullptr;
  memory_.items.splice(memory_.items.begin(), memory_.items, item);
  list_.insert(item->list.begin(), item->list.end());
  return item->value;
}

uint64_t RequestSite::most_bytes() const { return kMemoryBytes / 2; }

std::string RequestSite::Describe(const std::string& name) {
  const auto file = sent_.find(name);
  if (file == sent_.end())
    return name.empty() || sent_.HasFolder(name) ? "folder" : "";
  auto& [text, hash] = file->second;
  if (hash.empty())
    hash = llvm::toHex(llvm::BLAKE3::hash(llvm::arrayRefFromStringRef(*text)));
  return hash;
}

}  // namespace kiln::source
