#include <atomic>
#include <chrono>
#include <filesystem>
#include <iterator>
#include <stop_token>
#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "services/async/for_each.h"
#include "services/async/notice.h"
#include "services/async/threads.h"
#include "services/async/wait.h"

namespace kiln {
namespace {

auto CountThreads() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"),
                       {});
}

TEST(ForEachTest, ThousandsWaitAtOnceOnFewThreads) {
  constexpr size_t kCount = 5000;
  const auto before = CountThreads();
  std::vector<Notice> notices(kCount);
  std::atomic<size_t> waiting = 0;
  const auto body = [&](size_t i, const CallContext&) -> Task<absl::Status> {
    if (++waiting == kCount) {
      EXPECT_LT(CountThreads(), before + 20);
      for (Notice& notice : notices) notice.Give();
    }
    co_await notices[i].Await();
    co_return absl::OkStatus();
  };
  EXPECT_TRUE(Wait(ForEach(kCount, kCount, {}, body)).ok());
  EXPECT_EQ(waiting, kCount);
}

TEST(ForEachTest, RunsEachOnceAndKeepsToItsWidth) {
  std::vector<int> runs(50);
  std::atomic<int> running = 0;
  const auto body = [&](size_t i, const CallContext&) -> Task<absl::Status> {
    EXPECT_LE(++running, 3);
    co_await Sleep(std::chrono::microseconds(100));
    ++runs[i];
    --running;
    co_return absl::OkStatus();
  };
  EXPECT_TRUE(Wait(ForEach(runs.size(), 3, {}, body)).ok());
  EXPECT_THAT(runs, ::testing::Each(1));
  EXPECT_TRUE(Wait(ForEach(0, 3, {}, body)).ok());
}

TEST(ForEachTest, TheFirstErrorStopsTheOthers) {
  std::atomic<int> started = 0;
  const auto body = [&](size_t,
                        const CallContext& context) -> Task<absl::Status> {
    if (++started == 4) co_return absl::DataLossError("first");
    Notice never;
    co_await never.Await(context.stop);
    co_return context.Check();
  };
  EXPECT_TRUE(absl::IsDataLoss(Wait(ForEach(100, 4, {}, body))));
  EXPECT_EQ(started, 4);
}

TEST(ThreadsTest, OnlyAThreadThatMustNotBlockIsLeft) {
  const auto where = []() -> Task<std::thread::id> {
    co_await ReadyToBlock();
    // Through a pointer, or the compiler may ask before the task has moved.
    std::thread::id (*volatile get_id)() noexcept = std::this_thread::get_id;
    co_return get_id();
  };
  EXPECT_EQ(Wait(where()), std::this_thread::get_id());
  std::thread([&] {
    ForbidBlockingOnThisThread();
    EXPECT_NE(Wait(where()), std::this_thread::get_id());
  }).join();
}

}  // namespace
}  // namespace kiln
