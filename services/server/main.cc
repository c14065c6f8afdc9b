// kilnd: serves kiln.v1.Compiler from a pool of warm workers.

#include <malloc.h>
#include <signal.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "core/status_macros.h"
#include "services/async/threads.h"
#include "services/async/wait.h"
#include "services/base/constants.h"
#include "services/base/text.h"
#include "services/coordinator/coordinator.h"
#include "services/frontend/installed.h"
#include "services/launch/toolchain.h"
#include "services/pool/pool.h"
#include "services/server/descriptors.h"
#include "services/server/flags.h"
#include "services/server/server.h"
#include "services/steps/offered_tools.h"

namespace kiln {
namespace {

constexpr absl::Duration kWatchInterval = absl::Milliseconds(500);

void Say(absl::string_view text) {
  std::fprintf(stderr, "kilnd: %s\n", Printable(text).c_str());
}

// By default glibc gives threads heaps of their own, and after one large
// request keeps blocks of that size for good.
void BoundTheHeap() {
  mallopt(M_ARENA_MAX, 2);
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
}

// Before any thread starts, so that all inherit the mask.
sigset_t BlockSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  signal(SIGCHLD, SIG_DFL);
  return signals;
}

absl::Status CheckSandbox(const v1::WorkerStatus& workers,
                          const ServerFlags& flags) {
  if (workers.missing_sandbox().empty()) return absl::OkStatus();
  const std::string gap = absl::StrCat(
      "this kernel lacks ", absl::StrJoin(workers.missing_sandbox(), " and "),
      ", so a module may reach this machine's files or network");
  if (!flags.listen.IsLocal() && !flags.allow_no_sandbox) {
    return absl::InvalidArgumentError(absl::StrCat(
        gap,
        "; to serve beyond loopback all the same, pass --allow-no-sandbox"));
  }
  Say(absl::StrCat("warning: ", gap));
  return absl::OkStatus();
}

absl::StatusOr<launch::OfferedTools> OfferTools(const ServerFlags& flags) {
  launch::OfferedTools tools(LibraryFolder() / "kiln-confine",
                             flags.pool.job_memory_bytes,
                             flags.pool.job_timeout);
  for (const std::string& compiler : flags.toolchains) {
    const auto add = [&]() -> absl::Status {
      KILN_ASSIGN_OR_RETURN(const auto programs, launch::ProgramsOf(compiler));
      for (const auto& [kind, path] : programs) {
        const absl::Status status = tools.Add(kind, path);
        if (!status.ok() && programs.size() == 1) return status;
        if (!status.ok())
          Say(absl::StrCat("warning: not offering a step: ", status.message()));
      }
      return absl::OkStatus();
    };
    if (const absl::Status status = add(); !status.ok())
      return absl::InvalidArgumentError(
          absl::StrCat("--toolchain: ", status.message()));
  }
  return tools;
}

// 0 if none comes in that time.
int AwaitSignal(const sigset_t& signals, absl::Duration time) {
  const timespec limit = absl::ToTimespec(time);
  return std::max(sigtimedwait(&signals, nullptr, &limit), 0);
}

void Reload(Server& server, RequestLog* log, const AccessOptions& access) {
  if (log != nullptr) log->Reopen();
  if (access.tokens.empty() && access.tls_cert.empty()) return;
  const absl::Status status = server.Reload();
  Say(status.ok()
          ? "reloaded the tokens and certificates"
          : absl::StrCat("warning: keeping the old tokens and certificates: ",
                         status.message()));
}

// Until a signal says to stop, or the pool has failed.
void Supervise(Server& server, Pool& pool, Cache& cache,
               const sigset_t& signals, const ServerFlags& flags) {
  for (bool was_serving = true; pool.failure().ok();) {
    const absl::Status trouble = pool.Watch();
    if (std::exchange(was_serving, trouble.ok()) != trouble.ok()) {
      cache.SetAbleToCompile(trouble.ok());
      server.SetServing(trouble.ok());
      Say(trouble.ok()
              ? "compiling again"
              : absl::StrCat("warning: cannot compile: ", trouble.message()));
    }
    const int received = AwaitSignal(signals, kWatchInterval);
    if (received == SIGHUP) {
      Reload(server, flags.server.log, flags.server.access);
    } else if (received != 0) {
      return;
    }
  }
}

// A second signal to stop cuts it short.
void StopServing(Server& server, Pool& pool, sigset_t signals,
                 std::chrono::duration<double> timeout) {
  sigdelset(&signals, SIGHUP);
  const auto end = CallContext::Clock::now() + timeout;
  absl::Time next_watch = absl::Now() + kWatchInterval;
  server.Stop([&] {
    if (absl::Now() >= next_watch) {
      pool.Watch().IgnoreError();
      next_watch = absl::Now() + kWatchInterval;
    }
    return CallContext::Clock::now() >= end ||
           AwaitSignal(signals, absl::ZeroDuration()) != 0;
  });
}

absl::Status Serve(ServerFlags flags) {
  const sigset_t signals = BlockSignals();
  KILN_ASSIGN_OR_RETURN(const auto pool, Pool::Create(flags.pool));
  // A refused plugin or assembler should stop the server, not each request.
  KILN_RETURN_IF_ERROR(Wait(pool->Targets({})).status());
  // For the cache's folder and Redis, and for large requests.
  constexpr int kThreadsBesideJobs = 16;
  AllowThreads(kThreadsBesideJobs);
  // Up to three workers for each job at once, with three descriptors each.
  ManageDescriptors(64 + 9 * pool->parallelism());
  KILN_RETURN_IF_ERROR(CheckSandbox(pool->Status(), flags));
  KILN_ASSIGN_OR_RETURN(const auto cache, OpenCache(flags.cache));
  KILN_ASSIGN_OR_RETURN(const launch::OfferedTools tools, OfferTools(flags));
  flags.coordinator.tools = &tools;
  const Coordinator coordinator(*pool, *cache, flags.coordinator);

  std::unique_ptr<RequestLog> log;
  if (!flags.log.empty()) {
    KILN_ASSIGN_OR_RETURN(log, RequestLog::Open(flags.log));
  }
  std::unique_ptr<Metrics> metrics;
  if (flags.metrics_listen) {
    KILN_ASSIGN_OR_RETURN(
        metrics, Metrics::Start(*flags.metrics_listen, coordinator, log.get()));
  }
  flags.server.log = log.get();
  flags.server.metrics = metrics.get();

  KILN_ASSIGN_OR_RETURN(const auto server,
                        Server::Start(flags.listen, coordinator, flags.server));
  if (metrics != nullptr) Say(absl::StrCat("metrics on ", metrics->address()));
  Say(absl::StrCat("listening on ", server->address()));
  Supervise(*server, *pool, *cache, signals, flags);
  absl::Status failure = pool->failure();
  // The results of jobs that are still running would not count.
  if (!failure.ok())
    flags.drain_timeout =
        std::min(flags.drain_timeout, std::chrono::duration<double>(1));
  StopServing(*server, *pool, signals, flags.drain_timeout);
  return failure;
}

ExitStatus Main(int argc, char** argv) {
  BoundTheHeap();
  // Debian builds Abseil with this debugging aid on, which slows each of gRPC's
  // locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  const auto flags = ParseServerFlags(argc, argv);
  absl::Status status = flags.status();
  if (status.ok()) {
    if (const std::optional<ServerFlags>& given = *flags)
      status = Serve(*given);
  }
  if (status.ok()) return ExitStatus::kDone;
  Say(absl::StrCat("error: ", status.message()));
  return absl::IsInvalidArgument(status) ? ExitStatus::kBadUsage
                                         : ExitStatus::kServiceFailed;
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  return static_cast<int>(kiln::Main(argc, argv));
}
