// What every store promises, and then what the disk adds.

#include "services/cache/store.h"

#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "services/cache/disk_store.h"
#include "services/cache/memory_store.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// Either store has room for ten of ValueOf, and not for eleven.
constexpr uint64_t kLimitBytes = 10 * 4096;

CacheKey KeyOf(int number) { return HashOf(absl::StrCat(number)); }

std::string ValueOf(int number) {
  std::string value = absl::StrCat(number);
  value.resize(3800, '.');
  return value;
}

void Put(Store& store, int number, const std::string& value) {
  store.Put(KeyOf(number), std::make_shared<const std::string>(value));
}

void Put(Store& store, int number) { Put(store, number, ValueOf(number)); }

bool Has(Store& store, int number) {
  const Store::Value value = store.Get(KeyOf(number));
  if (value == nullptr) return false;
  EXPECT_EQ(*value, ValueOf(number));
  return true;
}

v1::CacheTier Count(const Store& store) {
  return store.Describe(/*count_entries=*/true);
}

fs::path NewFolder() {
  std::string name = ::testing::TempDir() + "/storeXXXXXX";
  return fs::path(mkdtemp(name.data())) / "results";
}

class StoreTest : public ::testing::TestWithParam<std::string> {
 protected:
  MemoryStore memory_{kLimitBytes};
  DiskStore disk_{NewFolder(), kLimitBytes};
  Store& store_ = GetParam() == "disk" ? static_cast<Store&>(disk_) : memory_;
};

INSTANTIATE_TEST_SUITE_P(All, StoreTest, ::testing::Values("memory", "disk"),
                         [](const auto& test) { return test.param; });

TEST_P(StoreTest, GivesBackTheLastValue) {
  EXPECT_FALSE(Has(store_, 1));
  Put(store_, 1, "earlier");
  Put(store_, 1);
  EXPECT_TRUE(Has(store_, 1));
  EXPECT_FALSE(Has(store_, 2));
  const v1::CacheTier tier = Count(store_);
  EXPECT_EQ(tier.name(), GetParam());
  EXPECT_EQ(tier.entries(), 1);
  EXPECT_EQ(tier.hits(), 1);
  EXPECT_EQ(tier.errors(), 0);
}

TEST_P(StoreTest, StaysInBoundsByForgettingTheLeastRecentlyUsed) {
  for (int i = 0; i < 50; ++i) {
    Put(store_, i);
    EXPECT_TRUE(Has(store_, 0));
    EXPECT_LE(Count(store_).size_bytes(), kLimitBytes);
  }
  for (int i = 1; i <= 40; ++i) EXPECT_FALSE(Has(store_, i)) << i;
  for (int i = 43; i < 50; ++i) EXPECT_TRUE(Has(store_, i)) << i;
}

TEST_P(StoreTest, RewritingOneKeyDoesNotWearOutTheOthers) {
  Put(store_, 0);
  for (int i = 0; i < 50; ++i) Put(store_, 1);
  EXPECT_TRUE(Has(store_, 0));
}

TEST_P(StoreTest, ValueThatIsTooLargeEvictsNothing) {
  Put(store_, 0);
  Put(store_, 1, std::string(kLimitBytes, 'x'));
  EXPECT_EQ(store_.Get(KeyOf(1)), nullptr);
  EXPECT_TRUE(Has(store_, 0));
}

TEST_P(StoreTest, Clears) {
  EXPECT_TRUE(store_.Clear().ok());
  Put(store_, 0);
  EXPECT_TRUE(store_.Clear().ok());
  EXPECT_FALSE(Has(store_, 0));
  EXPECT_EQ(store_.Describe(/*count_entries=*/false).size_bytes(), 0);
  Put(store_, 0);
  EXPECT_TRUE(Has(store_, 0));
}

TEST_P(StoreTest, ThreadsNeverSeeWrongBytes) {
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([this] {
      for (int i = 0; i < 200; ++i) {
        if (!Has(store_, i % 16)) Put(store_, i % 16);
        if (i % 64 == 63) store_.Clear().IgnoreError();
      }
    });
  }
  threads.clear();
  // Writers that overlap a scan can leave the count short until the next one.
  for (int i = 100; i < 120; ++i) Put(store_, i);
  EXPECT_LE(Count(store_).size_bytes(), kLimitBytes);
}

class DiskStoreTest : public ::testing::Test {
 protected:
  fs::path PathOf(int number) const {
    const std::string name = absl::BytesToHexString(BytesOf(KeyOf(number)));
    return folder_ / name.substr(0, 2) / name;
  }

  static void Write(const fs::path& path, const std::string& content) {
    fs::create_directories(path.parent_path());
    std::ofstream(path) << content;
  }

  const fs::path folder_ = NewFolder();
  DiskStore store_{folder_, kLimitBytes};
};

TEST_F(DiskStoreTest, OnlyAWriteMakesTheFolder) {
  EXPECT_FALSE(Has(store_, 0));
  EXPECT_EQ(Count(store_).entries(), 0);
  EXPECT_FALSE(fs::exists(folder_));
  Put(store_, 0);
  EXPECT_TRUE(fs::is_regular_file(PathOf(0)));
}

TEST_F(DiskStoreTest, ShortLivedWritersShareEntriesAndTheBound) {
  for (int i = 0; i < 30; ++i) {
    DiskStore other(folder_, kLimitBytes);
    Put(other, i);
    EXPECT_TRUE(Has(store_, i));
    EXPECT_LE(Count(store_).size_bytes(), kLimitBytes);
  }
}

TEST_F(DiskStoreTest, DamageIsAMissAndIsReplaced) {
  for (int i = 0; i < 5; ++i) Put(store_, i);
  fs::resize_file(PathOf(0), 100);
  fs::resize_file(PathOf(1), 0);
  fs::copy_file(PathOf(4), PathOf(2), fs::copy_options::overwrite_existing);
  fs::remove(PathOf(3));
  ASSERT_EQ(mkfifo(PathOf(3).c_str(), 0600), 0);
  for (int i = 0; i < 4; ++i) {
    EXPECT_FALSE(Has(store_, i)) << i;
    Put(store_, i);
    EXPECT_TRUE(Has(store_, i)) << i;
  }
  EXPECT_EQ(Count(store_).errors(), 4);
}

TEST_F(DiskStoreTest, CountsAgainIfTheUsageIsLostOrTooHigh) {
  for (int i = 0; i < 5; ++i) Put(store_, i);
  fs::remove(folder_ / "usage");
  Put(store_, 5);
  EXPECT_EQ(store_.Describe(/*count_entries=*/false).size_bytes(), 6 * 4096);
  fs::resize_file(folder_ / "usage", 1'000'000);
  Put(store_, 6);
  EXPECT_EQ(store_.Describe(/*count_entries=*/false).size_bytes(), 7 * 4096);
  EXPECT_EQ(Count(store_).entries(), 7);
}

TEST_F(DiskStoreTest, RemovesWhatAKilledWriterLeft) {
  const fs::path left = PathOf(0).concat(".1f.part");
  Write(left, "KILN");
  fs::last_write_time(left, fs::last_write_time(left) - std::chrono::hours(1));
  EXPECT_EQ(Count(store_).entries(), 0);
  for (int i = 0; i < 11; ++i) Put(store_, i);
  EXPECT_FALSE(fs::exists(left));
}

TEST_F(DiskStoreTest, LeavesForeignFiles) {
  const fs::path elsewhere = folder_.parent_path() / "elsewhere";
  const fs::path name = PathOf(0).filename();
  const std::vector<fs::path> foreign = {
      folder_ / "README",       PathOf(0).parent_path() / "notes",
      PathOf(0).concat(".bak"), folder_ / "backup" / name,
      elsewhere / name,         PathOf(99) / "inside"};
  for (const fs::path& path : foreign) Write(path, "mine");
  fs::create_directory_symlink(elsewhere, folder_ / "00");
  for (int i = 0; i < 30; ++i) Put(store_, i);
  EXPECT_TRUE(store_.Clear().ok());
  EXPECT_EQ(Count(store_).entries(), 0);
  for (const fs::path& path : foreign) EXPECT_TRUE(fs::exists(path)) << path;
}

TEST_F(DiskStoreTest, CountsWritesThatFail) {
  Write(folder_, "not a folder");
  Put(store_, 0);
  EXPECT_FALSE(Has(store_, 0));
  EXPECT_EQ(Count(store_).errors(), 1);
}

}  // namespace
}  // namespace kiln
