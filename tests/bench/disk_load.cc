// Times a disk cache of many entries. Prints milliseconds.
//
//   disk_load fill FOLDER ENTRIES
//     Writes the entries that are missing. Prints the medians of a hit, a plain
//     read of a file, a write, and a plain write and rename.
//   disk_load evict FOLDER ENTRIES
//     Prints the time of the write that takes the folder over its limit.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <iostream>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "services/base/unique_fd.h"
#include "services/cache/disk_store.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSamples = 200;
// With its header, an entry takes one block.
constexpr size_t kValueBytes = 3000;
constexpr uint64_t kNoLimit = std::numeric_limits<int64_t>::max();

CacheKey KeyOf(size_t number) { return HashOf(std::to_string(number)); }

Store::Value MakeValue() {
  return std::make_shared<const std::string>(kValueBytes, 'x');
}

template <typename Work>
double Time(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const auto elapsed = std::chrono::steady_clock::now() - start;
  return std::chrono::duration<double, std::milli>(elapsed).count();
}

double Median(std::vector<double> times) {
  std::ranges::sort(times);
  return times.at(times.size() / 2);
}

bool WritePlain(const std::string& path, const std::string& data) {
  const std::string part = path + ".part";
  const UniqueFd file(open(part.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  return write(file.get(), data.data(), data.size()) == std::ssize(data) &&
         rename(part.c_str(), path.c_str()) == 0;
}

bool ReadPlain(const std::string& path) {
  std::string data(kValueBytes, '\0');
  const UniqueFd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return read(file.get(), data.data(), data.size()) == std::ssize(data);
}

int Fill(const fs::path& folder, size_t entries) {
  DiskStore store(folder, kNoLimit);
  const Store::Value value = MakeValue();
  std::vector<CacheKey> missing;
  for (size_t i = 0; i < entries; ++i) {
    if (store.Get(KeyOf(i)) == nullptr) missing.push_back(KeyOf(i));
  }
  // Only the last writes are timed, when the folder is nearly full.
  for (; missing.size() > kSamples; missing.pop_back())
    store.Put(missing.back(), value);

  const fs::path plain = folder / "plain";
  fs::create_directories(plain);
  bool ok = !missing.empty();
  std::vector<double> hits, plain_reads, writes, plain_writes;
  for (size_t i = 0; i < missing.size(); ++i) {
    const std::string path = plain / std::to_string(i);
    writes.push_back(Time([&] { store.Put(missing[i], value); }));
    plain_writes.push_back(Time([&] { ok &= WritePlain(path, *value); }));
  }
  for (size_t i = 0; i < missing.size(); ++i) {
    const std::string path = plain / std::to_string(i);
    const CacheKey key = KeyOf(i * entries / missing.size());
    hits.push_back(Time([&] { ok &= store.Get(key) != nullptr; }));
    plain_reads.push_back(Time([&] { ok &= ReadPlain(path); }));
  }
  fs::remove_all(plain);
  if (!ok || store.Describe(/*count_entries=*/false).errors() != 0) {
    std::cerr << "cannot fill " << folder << ", or it was full already\n";
    return 1;
  }
  std::cout << Median(hits) << ' ' << Median(plain_reads) << ' '
            << Median(writes) << ' ' << Median(plain_writes) << '\n';
  return 0;
}

int Evict(const fs::path& folder, size_t entries) {
  DiskStore store(folder, DiskStore(folder, kNoLimit)
                              .Describe(/*count_entries=*/false)
                              .size_bytes());
  const Store::Value value = MakeValue();
  std::cout << Time([&] { store.Put(KeyOf(0), value); }) << '\n';
  if (store.Describe(/*count_entries=*/true).entries() < entries) return 0;
  std::cerr << "nothing was evicted from " << folder << '\n';
  return 1;
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 3 && words[0] == "fill")
    return kiln::Fill(words[1], std::stoul(words[2]));
  if (words.size() == 3 && words[0] == "evict")
    return kiln::Evict(words[1], std::stoul(words[2]));
  std::cerr << "usage: disk_load fill|evict FOLDER ENTRIES\n";
  return 2;
}
