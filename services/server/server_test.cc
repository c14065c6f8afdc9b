// The server and the client library together, on loopback, with real workers.

#include "services/server/server.h"

#include <signal.h>
#include <unistd.h>

#include <future>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "kiln/client.h"
#include "services/base/constants.h"
#include "services/testing/fixtures.h"

namespace kiln {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::SizeIs;

class ServerTest : public ::testing::Test {
 protected:
  absl::StatusOr<std::unique_ptr<Server>> Listen(const std::string& address) {
    return Server::Start(Address::Parse(address).value(), coordinator_);
  }

  std::future<absl::Status> CompileEndless(const CallOptions& options) {
    return std::async(std::launch::async, [this, options] {
      return client_.Compile(EndlessRequest(), options).status();
    });
  }

  const std::unique_ptr<Pool> pool_ =
      StartPool({.max_workers = 2, .eager = true});
  Cache no_cache_;
  const Coordinator coordinator_{*pool_, no_cache_};
  std::unique_ptr<Server> server_ = Listen("127.0.0.1:0").value();
  const Client client_ = Client::Create(server_->address()).value();
};

TEST_F(ServerTest, GivesWhatTheCoordinatorGives) {
  const v1::CompileResponse local =
      CompileOn(coordinator_, QuickRequest()).value();
  const v1::CompileResponse remote = client_.Compile(QuickRequest()).value();
  ASSERT_THAT(remote.results(0).artifacts(), SizeIs(1));
  EXPECT_EQ(remote.results(0).artifacts(0).data(),
            local.results(0).artifacts(0).data());
  EXPECT_EQ(client_.ListTargets().value().toolchain().fingerprint(),
            local.toolchain().fingerprint());
  EXPECT_TRUE(absl::IsInvalidArgument(client_.Compile({}).status()));
}

TEST_F(ServerTest, TakesLargeRequestsUpToTheLimit) {
  v1::CompileRequest request = QuickRequest();
  request.mutable_module()->mutable_data()->resize(8 << 20, '\n');
  EXPECT_EQ(client_.Compile(request).value().results(0).outcome(),
            v1::OUTCOME_SUCCEEDED);
  request.mutable_module()->mutable_data()->resize(kMaxRequestBytes, '\n');
  EXPECT_TRUE(absl::IsResourceExhausted(client_.Compile(request).status()));
}

TEST_F(ServerTest, StreamAnswersEachRequestOnceAndOutlivesABadOne) {
  constexpr size_t kBad = 3;
  std::vector<v1::CompileRequest> requests;
  requests.reserve(40);
  for (int i = 0; i < 40; ++i)
    requests.push_back(QuickRequest(absl::StrCat("k", i)));
  requests[kBad].clear_architectures();
  std::vector<int> answers(requests.size());
  client_.CompileMany(
      requests, [&](size_t i, absl::StatusOr<v1::CompileResponse> answer) {
        ++answers[i];
        if (i == kBad) {
          EXPECT_TRUE(absl::IsInvalidArgument(answer.status()));
        } else {
          EXPECT_EQ(answer.value().results(0).kernels(0).name(),
                    absl::StrCat("k", i));
        }
      });
  EXPECT_THAT(answers, Each(1));
}

TEST_F(ServerTest, StreamAnswersOvertakeASlowRequestWhichCancellingStops) {
  std::stop_source stop;
  std::vector<size_t> order;
  pid_t worker = 0;
  client_.CompileMany(
      {EndlessRequest(), QuickRequest()},
      [&](size_t i, const absl::StatusOr<v1::CompileResponse>& answer) {
        order.push_back(i);
        EXPECT_EQ(answer.status().code(), i == 0 ? absl::StatusCode::kCancelled
                                                 : absl::StatusCode::kOk);
        if (i == 1) worker = AwaitBusyWorker();
        stop.request_stop();
      },
      {.cancellation = stop.get_token()});
  ASSERT_THAT(order, ElementsAre(1, 0));
  AwaitReaped(worker);
}

TEST_F(ServerTest, DeadlineStopsTheWorker) {
  // Warm, so that the job begins long before its deadline.
  ASSERT_TRUE(client_.Compile(QuickRequest()).ok());
  auto call = CompileEndless({.deadline = absl::Now() + absl::Seconds(2)});
  const pid_t worker = AwaitBusyWorker();
  EXPECT_TRUE(absl::IsDeadlineExceeded(call.get()));
  AwaitReaped(worker);
  EXPECT_TRUE(client_.Compile(QuickRequest()).ok());
}

TEST_F(ServerTest, CancellingStopsTheWorker) {
  std::stop_source stop;
  auto call = CompileEndless({.cancellation = stop.get_token()});
  const pid_t worker = AwaitBusyWorker();
  stop.request_stop();
  EXPECT_TRUE(absl::IsCancelled(call.get()));
  AwaitReaped(worker);
}

TEST_F(ServerTest, StoppingEndsCallsAsUnavailable) {
  auto call = CompileEndless({});
  const pid_t worker = AwaitBusyWorker();
  server_.reset();
  EXPECT_TRUE(absl::IsUnavailable(call.get()));
  EXPECT_NE(kill(worker, 0), 0);
}

TEST_F(ServerTest, StreamRetriesWhatAnOverloadedServerRefuses) {
  const Coordinator narrow(*pool_, no_cache_, {.max_queued = 0});
  const auto server =
      Server::Start(Address::Parse("127.0.0.1:0").value(), narrow).value();
  const std::vector<v1::CompileRequest> requests(8, QuickRequest());
  const auto count_refusals = [&](absl::Duration patience) {
    int refusals = 0;
    Client::Create(server->address(), {.overload_patience = patience})
        .value()
        .CompileMany(
            requests,
            [&](size_t, const absl::StatusOr<v1::CompileResponse>& answer) {
              refusals += answer.ok() ? 0 : 1;
            });
    return refusals;
  };
  EXPECT_EQ(count_refusals(absl::Minutes(1)), 0);

  std::stop_source stop;
  const auto block = [&] {
    return CompileOn(narrow, EndlessRequest(), {.stop = stop.get_token()});
  };
  auto first = std::async(std::launch::async, block);
  auto second = std::async(std::launch::async, block);
  while (pool_->Status().busy() < 2) absl::SleepFor(absl::Milliseconds(1));
  EXPECT_EQ(count_refusals(absl::ZeroDuration()), 8);
  stop.request_stop();
  EXPECT_TRUE(absl::IsCancelled(first.get().status()));
  EXPECT_TRUE(absl::IsCancelled(second.get().status()));
}

TEST_F(ServerTest, StreamMovesOnToAnotherReplica) {
  std::unique_ptr<Server> other = Listen("127.0.0.1:0").value();
  const Client client =
      Client::Create(other->address() + "," + server_->address()).value();
  const std::vector<v1::CompileRequest> requests(20, QuickRequest());
  int answers = 0;
  // One of the two streams is on the replica that stops.
  const auto run = [&] {
    client.CompileMany(
        requests,
        [&](size_t, const absl::StatusOr<v1::CompileResponse>& answer) {
          other.reset();
          answers += answer.ok() ? 1 : 0;
        });
  };
  run();
  run();
  EXPECT_EQ(answers, 40);
}

TEST_F(ServerTest, LocalhostNamesTheLoopbackAddress) {
  Address address = Address::Parse(server_->address()).value();
  address.host = "localhost";
  EXPECT_TRUE(Client::Create(address.ToString()).value().ListTargets().ok());
}

TEST_F(ServerTest, RefusesAPortInUse) {
  EXPECT_THAT(Listen(server_->address()).status().ToString(),
              HasSubstr("already in use"));
}

TEST_F(ServerTest, UnixSocketServesIsNotStolenAndIsMissedOnceGone) {
  // The test's own folder has too long a path for a socket.
  const std::string address =
      absl::StrCat("unix:/tmp/kiln-server-test-", getpid());
  std::unique_ptr<Server> server = Listen(address).value();
  EXPECT_THAT(Listen(address).status().ToString(), HasSubstr("already in use"));
  EXPECT_TRUE(Client::Create(address).value().ListTargets().ok());

  server.reset();
  const absl::Status status =
      Client::Create(address).value().ListTargets().status();
  EXPECT_TRUE(absl::IsUnavailable(status));
  EXPECT_THAT(status.ToString(), HasSubstr("cannot connect to " + address));
}

}  // namespace
}  // namespace kiln
