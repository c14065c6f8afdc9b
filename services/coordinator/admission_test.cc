#include "services/coordinator/admission.h"

#include <future>
#include <stop_token>

#include "gtest/gtest.h"
#include "services/async/wait.h"

namespace kiln {
namespace {

constexpr uint64_t kLimit = 100 << 20;

class PartsTest : public ::testing::Test {
 protected:
  Admission::Ticket ReserveAtOnce(const char* tenant, uint64_t bytes) {
    return Wait(admission_.ReserveForParts(
                    {.tenant = tenant}, bytes,
                    [] { ADD_FAILURE() << "it had to wait"; }))
        .value();
  }

  // Returns once it waits.
  std::future<absl::Status> ReserveLater(uint64_t bytes) {
    auto waits = std::make_shared<std::promise<void>>();
    std::future<void> waiting = waits->get_future();
    auto result = std::async(std::launch::async, [this, waits, bytes] {
      return Wait(admission_.ReserveForParts(
                      {.stop = stop_.get_token(), .tenant = "red"}, bytes,
                      [&] { waits->set_value(); }))
          .status();
    });
    waiting.wait();
    return result;
  }

  Admission admission_{2, 10, kLimit};
  std::stop_source stop_;
};

TEST_F(PartsTest, TheyCountButLeaveRoomForOtherTenants) {
  const CallContext red = {.tenant = "red"};
  const auto first = admission_.Admit(red, kLimit / 8).value();
  Admission::Ticket parts = ReserveAtOnce("red", 10 * kLimit);
  EXPECT_TRUE(absl::IsResourceExhausted(admission_.Admit(red, 1).status()));
  EXPECT_TRUE(admission_.Admit({.tenant = "blue"}, kLimit / 8).ok());
  parts.reset();
  EXPECT_TRUE(admission_.Admit(red, 1).ok());
}

TEST_F(PartsTest, OnlyATenantThatHoldsSomeWaits) {
  Admission::Ticket first = ReserveAtOnce("red", kLimit / 2);
  const Admission::Ticket second = ReserveAtOnce("red", kLimit / 4);
  std::future<absl::Status> third = ReserveLater(kLimit / 2);
  ReserveAtOnce("blue", 10 * kLimit);
  first.reset();
  EXPECT_TRUE(third.get().ok());
}

TEST_F(PartsTest, AWaiterCanGiveUp) {
  const Admission::Ticket first = ReserveAtOnce("red", kLimit / 2);
  std::future<absl::Status> second = ReserveLater(kLimit);
  stop_.request_stop();
  EXPECT_TRUE(absl::IsCancelled(second.get()));
  ReserveAtOnce("red", 1);
}

}  // namespace
}  // namespace kiln
