// kilnd: serves kiln.v1.Compiler from a pool of warm workers.

#include <malloc.h>
#include <signal.h>

#include <cstdio>
#include <string>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "services/base/address.h"
#include "services/base/constants.h"
#include "services/base/text.h"
#include "services/cache/cache_flags.h"
#include "services/coordinator/coordinator.h"
#include "services/pool/pool.h"
#include "services/pool/pool_flags.h"
#include "services/server/server.h"

namespace kiln {
namespace {

// By default glibc gives threads heaps of their own, and after one large
// request keeps blocks of that size for good.
void BoundTheHeap() {
  mallopt(M_ARENA_MAX, 2);
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
}

// Serves until SIGTERM or SIGINT.
absl::Status Serve(const std::string& listen, const PoolOptions& options,
                   const CacheOptions& cache_options) {
  // Before any thread starts, so that all inherit the mask.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGTERM);
  sigaddset(&stop_signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  signal(SIGCHLD, SIG_DFL);

  const absl::StatusOr<Address> address = Address::Parse(listen);
  if (!address.ok()) return address.status();
  const auto pool = Pool::Create(options);
  if (!pool.ok()) return pool.status();
  // A refused plugin or assembler should stop the server, not each request.
  if (const auto targets = (*pool)->Targets({}); !targets.ok()) {
    return targets.status();
  }
  Cache cache(MakeResultStores(cache_options));
  const Coordinator coordinator(**pool, cache);
  const auto server = Server::Start(*address, coordinator);
  if (!server.ok()) return server.status();
  std::fprintf(stderr, "kilnd: listening on %s\n",
               (*server)->address().c_str());

  int received = 0;
  sigwait(&stop_signals, &received);
  return absl::OkStatus();
}

ExitStatus Fail(const absl::Status& status) {
  std::fprintf(stderr, "kilnd: error: %s\n",
               Printable(status.message()).c_str());
  return absl::IsInvalidArgument(status) ? ExitStatus::kBadUsage
                                         : ExitStatus::kServiceFailed;
}

ExitStatus Main(int argc, char** argv) {
  std::string listen = absl::StrCat("127.0.0.1:", kDefaultPort);
  PoolOptions options = {.eager = true};

  CLI::App app("Serves Kiln's GPU compiler over gRPC.", "kilnd");
  app.set_version_flag("--version", absl::StrCat("kilnd ", kVersion));
  app.add_option("--listen", listen,
                 absl::StrCat("HOST:PORT or unix:PATH (default ", listen, ")"))
      ->type_name("ADDR");
  app.add_option("--workers", options.max_workers,
                 "Jobs at once (default: one for each core)")
      ->type_name("N")
      ->check(CLI::Range(1, kMaxWorkers).description(""));
  AddJobTimeoutFlag(app, options);
  AddToolchainFlags(app, options);
  CacheOptions cache;
  AddCacheFlags(app, cache);
  AddSizeFlag(app, "--cache-memory",
              "Limit for the cache in memory (default 256M)",
              cache.memory_bytes);
  app.add_flag("--no-cache", cache.disabled, "Compile every request afresh");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return ExitStatus::kDone;
  } catch (const CLI::ParseError& error) {
    return Fail(absl::InvalidArgumentError(
        absl::StrCat(error.what(), " (see kilnd --help)")));
  }

  BoundTheHeap();
  // Debian builds Abseil with this debugging aid on, which slows each of gRPC's
  // locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  const absl::Status status = Serve(listen, options, cache);
  return status.ok() ? ExitStatus::kDone : Fail(status);
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  return static_cast<int>(kiln::Main(argc, argv));
}
