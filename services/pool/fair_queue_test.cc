#include "services/pool/fair_queue.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace kiln {
namespace {

using ::testing::ElementsAre;

// A waiter's name is a letter for its tenant, one for its client, and a number.
class FairQueueTest : public ::testing::Test {
 protected:
  void Add(const std::vector<std::string>& names, bool continues = false) {
    for (const std::string& name : names) {
      callers_[name] = {.tenant = name.substr(0, 1),
                        .client = name.substr(1, 1)};
      queue_.Add(
          jobs_.try_emplace(name, callers_[name], continues).first->second);
    }
  }

  void GiveUp(const std::string& name) { queue_.Remove(jobs_.at(name)); }
  void Finish(const std::string& name) { queue_.Finish(jobs_.at(name)); }

  // Empty if none may.
  std::string Start() {
    const FairQueue::Job* job = queue_.StartNext();
    const auto next = std::ranges::find_if(
        jobs_, [&](const auto& each) { return &each.second == job; });
    return next == jobs_.end() ? "" : next->first;
  }

  std::string Serve() {
    std::string name = Start();
    Finish(name);
    return name;
  }

  std::vector<std::string> ServeAll() {
    std::vector<std::string> order;
    while (queue_.waiting() != 0) order.push_back(Serve());
    return order;
  }

  FairQueue queue_{/*limit=*/2, /*extra=*/1};

 private:
  std::map<std::string, CallContext> callers_;
  std::map<std::string, FairQueue::Job> jobs_;
};

TEST_F(FairQueueTest, ATenantWithNoRunningJobMayPassTheLimit) {
  Add({"Aa1", "Aa2", "Aa3"});
  EXPECT_EQ(Start(), "Aa1");
  EXPECT_EQ(Start(), "Aa2");
  EXPECT_EQ(Start(), "");
  Add({"Ba1", "Ba2", "Ca1"});
  EXPECT_EQ(Start(), "Ba1");
  EXPECT_EQ(Start(), "");
  Finish("Aa1");
  EXPECT_EQ(Start(), "Ca1");
  Finish("Ca1");
  EXPECT_EQ(Start(), "");
}

TEST_F(FairQueueTest, AClientsBegunRequestComesBeforeItsOthersOnly) {
  Add({"Aa1", "Ab1"});
  Add({"Aa2", "Aa3"}, /*continues=*/true);
  EXPECT_THAT(ServeAll(), ElementsAre("Aa2", "Ab1", "Aa3", "Aa1"));
}

TEST_F(FairQueueTest, OneClientIsServedInOrderOfArrival) {
  Add({"Aa2", "Aa3", "Aa1"});
  EXPECT_EQ(queue_.waiting(), 3u);
  EXPECT_THAT(ServeAll(), ElementsAre("Aa2", "Aa3", "Aa1"));
  EXPECT_EQ(queue_.waiting(), 0u);
}

TEST_F(FairQueueTest, AThousandJobsPutOneBeforeAnotherClients) {
  for (int i = 0; i < 1000; ++i) Add({"Aa" + std::to_string(i)});
  Add({"Ab1"});
  EXPECT_EQ(Serve(), "Aa0");
  EXPECT_EQ(Serve(), "Ab1");
  EXPECT_EQ(queue_.waiting(), 999u);
}

TEST_F(FairQueueTest, MoreClientsGainATenantNoTurns) {
  Add({"Aa1", "Aa2", "Ab1", "Ac1", "Ba1", "Ba2", "Ba3"});
  EXPECT_THAT(ServeAll(),
              ElementsAre("Aa1", "Ba1", "Ab1", "Ba2", "Ac1", "Ba3", "Aa2"));
}

TEST_F(FairQueueTest, GivingUpCostsNoTurn) {
  Add({"Aa1", "Aa2", "Ab1", "Ba1"});
  GiveUp("Aa1");
  EXPECT_THAT(ServeAll(), ElementsAre("Aa2", "Ba1", "Ab1"));
}

TEST_F(FairQueueTest, AWaiterMayLeaveFromTheMiddle) {
  Add({"Aa1", "Aa2", "Aa3", "Ba1", "Ca1"});
  GiveUp("Aa2");
  GiveUp("Ba1");
  EXPECT_EQ(queue_.waiting(), 3u);
  EXPECT_THAT(ServeAll(), ElementsAre("Aa1", "Ca1", "Aa3"));
}

TEST_F(FairQueueTest, WhoeverReturnsStartsAtTheBack) {
  Add({"Aa1", "Ba1"});
  GiveUp("Aa1");
  Add({"Aa2"});
  EXPECT_THAT(ServeAll(), ElementsAre("Ba1", "Aa2"));
}

}  // namespace
}  // namespace kiln
