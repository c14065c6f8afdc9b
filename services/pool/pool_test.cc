#include "services/pool/pool.h"

#include <signal.h>
#include <sys/wait.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <future>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "services/async/wait.h"
#include "services/testing/fixtures.h"

namespace kiln {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;

absl::StatusOr<v1::CompileResult> Compile(Pool& pool,
                                          const v1::CompileRequest& request,
                                          const CallContext& context = {}) {
  Work work = {.owner = context.tenant};
  *work.order.mutable_compile()->add_modules() = request.module();
  worker::v1::Goal& goal = *work.order.mutable_compile()->mutable_goal();
  goal.set_architecture("gfx942");
  *goal.mutable_options() = request.options();
  KILN_ASSIGN_OR_RETURN(worker::v1::Answer answer,
                        Wait(pool.Run(work, context)));
  if (answer.has_failure()) return Failed<v1::CompileResult>(answer.failure());
  return answer.compile().result();
}

std::future<absl::StatusOr<v1::CompileResult>> CompileAsync(
    Pool& pool, const v1::CompileRequest& request,
    const CallContext& context = {}) {
  return std::async(std::launch::async,
                    [=, &pool] { return Compile(pool, request, context); });
}

void ExpectCompiles(Pool& pool) {
  const auto result = Compile(pool, QuickRequest());
  ASSERT_TRUE(result.ok()) << result.status();
  EXPECT_EQ(result->outcome(), v1::OUTCOME_SUCCEEDED) << result->DebugString();
}

TEST(PoolTest, JobsInTurnShareOneWorker) {
  const auto pool = StartPool({.max_workers = 4});
  EXPECT_THAT(WorkerIds(), IsEmpty());
  ExpectCompiles(*pool);
  const std::vector<pid_t> first = WorkerIds();
  ASSERT_THAT(first, SizeIs(1));
  for (int i = 0; i < 3; ++i) ExpectCompiles(*pool);
  EXPECT_EQ(WorkerIds(), first);
}

TEST(PoolTest, EachOwnerKeepsItsOwnWorkerUpToALimit) {
  const auto pool = StartPool({.max_workers = 1});
  const auto compile_for = [&](int owner) {
    ASSERT_TRUE(
        Compile(*pool, QuickRequest(), {.tenant = absl::StrCat(owner)}).ok());
  };
  for (const int owner : {0, 1, 2}) compile_for(owner);
  const std::vector<pid_t> first = WorkerIds();
  EXPECT_THAT(first, SizeIs(3));
  for (const int owner : {0, 2, 1, 0}) compile_for(owner);
  EXPECT_EQ(WorkerIds(), first);
  for (int owner = 3; owner < 9; ++owner) compile_for(owner);
  EXPECT_THAT(WorkerIds(), SizeIs(6));
  for (const pid_t old : first) EXPECT_THAT(WorkerIds(), Not(Contains(old)));
}

TEST(PoolTest, EagerPoolStartsEveryWorkerAndLeavesNone) {
  auto pool = StartPool({.max_workers = 3, .eager = true});
  EXPECT_THAT(WorkerIds(), SizeIs(3));
  pool.reset();
  EXPECT_THAT(WorkerIds(), IsEmpty());
}

TEST(PoolTest, MoreJobsThanWorkersEachGetTheirOwnResult) {
  const auto pool = StartPool({.max_workers = 2});
  std::vector<std::future<absl::StatusOr<v1::CompileResult>>> jobs;
  jobs.reserve(12);
  for (int i = 0; i < 12; ++i)
    jobs.push_back(CompileAsync(*pool, QuickRequest(absl::StrCat("k", i))));
  for (int i = 0; i < 12; ++i) {
    const auto result = jobs[i].get();
    ASSERT_TRUE(result.ok()) << result.status();
    ASSERT_THAT(result->kernels(), SizeIs(1));
    EXPECT_EQ(result->kernels(0).name(), absl::StrCat("k", i));
  }
  EXPECT_LE(WorkerIds().size(), 2u);
}

TEST(PoolTest, WorkerInheritsNoEnvironmentOrDescriptor) {
  const std::ifstream inheritable("/dev/zero");
  const auto pool = StartPool({.max_workers = 1});
  ExpectCompiles(*pool);
  const std::filesystem::path worker =
      absl::StrCat("/proc/", WorkerIds().at(0));
  EXPECT_EQ(std::ifstream(worker / "environ").get(), EOF);
  EXPECT_EQ(std::filesystem::read_symlink(worker / "fd/0"), "/dev/null");
  EXPECT_THAT(std::filesystem::read_symlink(worker / "fd/2").string(),
              HasSubstr("memfd"));
  for (const auto& fd : std::filesystem::directory_iterator(worker / "fd")) {
    EXPECT_NE(std::filesystem::read_symlink(fd), "/dev/zero");
  }
}

TEST(PoolTest, CrashFailsOnlyItsOwnJob) {
  const auto pool = StartPool({.max_workers = 1});
  for (const auto& [signal, name] :
       {std::pair{SIGKILL, "SIGKILL"}, {SIGSEGV, "SIGSEGV"}}) {
    auto victim = CompileAsync(*pool, EndlessRequest());
    const pid_t worker = AwaitBusyWorker();
    auto neighbour = CompileAsync(*pool, QuickRequest());
    kill(worker, signal);

    const v1::CompileResult result = victim.get().value();
    EXPECT_EQ(result.outcome(), v1::OUTCOME_COMPILER_FAILED);
    ASSERT_THAT(result.diagnostics(), SizeIs(1));
    EXPECT_EQ(result.diagnostics(0).code(), "worker-crashed");
    EXPECT_THAT(result.diagnostics(0).message(), HasSubstr(name));
    EXPECT_THAT(result.diagnostics(0).message(), HasSubstr("in stage '"));
    EXPECT_EQ(neighbour.get().value().outcome(), v1::OUTCOME_SUCCEEDED);
  }
}

TEST(PoolTest, IdleDeathCostsNoJob) {
  const auto pool = StartPool({.max_workers = 1, .eager = true});
  // Before and after its first job, and whether or not it has finished dying.
  for (const bool wait : {false, true, false}) {
    const pid_t worker = WorkerIds().at(0);
    kill(worker, SIGKILL);
    siginfo_t info;
    if (wait) waitid(P_PID, worker, &info, WEXITED | WNOWAIT);
    ExpectCompiles(*pool);
    EXPECT_THAT(WorkerIds(), ElementsAre(Not(worker)));
  }
}

// A sandbox that links its inputs does this to the files of another's compile.
TEST(PoolTest, AHardLinkMadeDuringAJobCostsNoJob) {
  namespace fs = std::filesystem;
  const fs::path program = fs::path(testing::TempDir()) / "linked-worker";
  // The pause gets past the tick of the clock that stamps files.
  std::ofstream(program) << R"(#!/bin/sh
    [ -e "$0.link" ] || { sleep 0.05; ln "$0" "$0.link"; }
    exec )" << fs::absolute(kInstalledWorker)
                         << R"( "$@")";
  fs::permissions(program, fs::perms::owner_all);
  ExpectCompiles(*StartPool({.worker_path = program}));
  EXPECT_EQ(fs::hard_link_count(program), 2);
}

TEST(PoolTest, CancellingKillsTheRunningJobAndDropsTheQueuedOne) {
  const auto pool = StartPool({.max_workers = 1});
  std::stop_source cancel_running;
  std::stop_source cancel_queued;
  auto running = CompileAsync(*pool, EndlessRequest(),
                              {.stop = cancel_running.get_token()});
  const pid_t worker = AwaitBusyWorker();
  auto queued =
      CompileAsync(*pool, QuickRequest(), {.stop = cancel_queued.get_token()});

  cancel_queued.request_stop();
  EXPECT_TRUE(absl::IsCancelled(queued.get().status()));
  EXPECT_THAT(WorkerIds(), ElementsAre(worker));
  cancel_running.request_stop();
  EXPECT_TRUE(absl::IsCancelled(running.get().status()));
  EXPECT_THAT(WorkerIds(), IsEmpty());
  ExpectCompiles(*pool);
}

TEST(PoolTest, TimeLimitIsAResult) {
  const auto pool = StartPool(
      {.max_workers = 1, .job_timeout = std::chrono::milliseconds(200)});
  const v1::CompileResult result = Compile(*pool, EndlessRequest()).value();
  EXPECT_EQ(result.outcome(), v1::OUTCOME_LIMIT_EXCEEDED);
  ASSERT_THAT(result.diagnostics(), SizeIs(1));
  EXPECT_EQ(result.diagnostics(0).code(), "time-limit");
  EXPECT_THAT(result.diagnostics(0).message(), HasSubstr("0.2 s"));
  EXPECT_THAT(WorkerIds(), IsEmpty());
}

TEST(PoolTest, WorkerThatGrewIsReplaced) {
  const auto pool =
      StartPool({.max_workers = 1, .eager = true, .max_resident_bytes = 1});
  const pid_t first = WorkerIds().at(0);
  ExpectCompiles(*pool);
  EXPECT_THAT(WorkerIds(), ElementsAre(Not(first)));
}

TEST(PoolTest, WorkerThatCannotServeSaysWhy) {
  // Larger than the socket's buffer, so that sending it fails too.
  v1::CompileRequest request = QuickRequest();
  request.mutable_module()->mutable_data()->append(8 << 20, '\n');
  EXPECT_EQ(Compile(*StartPool({}), request).value().outcome(),
            v1::OUTCOME_SUCCEEDED);

  const absl::Status refused =
      Compile(*StartPool({.plugins = {"missing.so"}}), request).status();
  EXPECT_TRUE(absl::IsUnavailable(refused)) << refused;
  EXPECT_THAT(std::string(refused.message()), HasSubstr("missing.so"));

  const absl::Status exited =
      Wait(StartPool({.worker_path = "/bin/false"})->Targets({})).status();
  EXPECT_TRUE(absl::IsUnavailable(exited)) << exited;
  EXPECT_THAT(std::string(exited.message()), HasSubstr("exited with status 1"));

  EXPECT_TRUE(absl::IsUnavailable(
      Wait(StartPool({.worker_path = "./missing"})->Targets({})).status()));
}

TEST(WorkerCommandTest, AssemblersNeedDistinctNamesAndAPath) {
  EXPECT_THAT(WorkerCommand({.assemblers = {"old=ptxas"}}).value(),
              Contains("--assembler=old=./ptxas"));
  EXPECT_TRUE(absl::IsInvalidArgument(
      WorkerCommand({.assemblers = {"ptxas"}}).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(
      WorkerCommand({.assemblers = {"a=x", "a=y"}}).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(
      WorkerCommand({.assemblers = {"built-in=x"}}).status()));
}

}  // namespace
}  // namespace kiln
