#include "services/cli/endpoint.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <climits>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/status_macros.h"
#include "grpc/support/log.h"
#include "kiln/client.h"
#include "services/async/wait.h"
#include "services/base/io.h"
#include "services/base/retry_hint.h"
#include "services/base/text.h"
#include "services/base/wire.h"
#include "services/cli/kept_results.h"
#include "services/coordinator/coordinator.h"
#include "services/pool/pool.h"

namespace kiln {
namespace {

// Enough to fill a large server, whose size the client does not know.
constexpr int kDefaultRemoteRequests = 64;

class EmbeddedEndpoint final : public Endpoint {
 public:
  EmbeddedEndpoint(std::unique_ptr<Pool> pool, std::unique_ptr<Cache> cache,
                   const EndpointOptions& options)
      : Endpoint(options),
        pool_(std::move(pool)),
        cache_(std::move(cache)),
        coordinator_(*pool_, *cache_,
                     {.max_architectures = INT_MAX,
                      .max_queued = UINT64_MAX,
                      .max_queued_bytes = UINT64_MAX}) {
    context_.deadline = deadline();
  }

  absl::StatusOr<v1::CompileResponse> Compile(
      const v1::CompileRequest& request) const override {
    KILN_ASSIGN_OR_RETURN(
        const HeldRequest held,
        HeldRequest::Parse(CordOf(request.SerializeAsString())));
    return Wait(coordinator_.Compile(held, context_));
  }
  absl::StatusOr<v1::PackResponse> Pack(
      const v1::PackRequest& request) const override {
    return Wait(coordinator_.Pack(request, context_));
  }
  absl::StatusOr<v1::InspectResponse> Inspect(
      const v1::InspectRequest& request) const override {
    return Wait(coordinator_.Inspect(request, context_));
  }
  absl::StatusOr<v1::ListTargetsResponse> ListTargets() const override {
    return Wait(coordinator_.ListTargets({}, context_));
  }
  absl::StatusOr<v1::ListBuiltinsResponse> ListBuiltins(
      const v1::ListBuiltinsRequest& request) const override {
    return Wait(coordinator_.ListBuiltins(request, context_));
  }
  absl::StatusOr<v1::GetStatusResponse> GetStatus() const override {
    return Wait(coordinator_.GetStatus({}, context_));
  }
  absl::Status ClearCache() const override {
    return Wait(coordinator_.ClearCache({}, context_)).status();
  }
  int parallelism() const override { return coordinator_.parallelism(); }

 private:
  const std::unique_ptr<Pool> pool_;
  const std::unique_ptr<Cache> cache_;
  const Coordinator coordinator_;
  CallContext context_;
};

class RemoteEndpoint final : public Endpoint {
 public:
  // `fallback` may be null.
  RemoteEndpoint(Client client, std::unique_ptr<Endpoint> fallback,
                 const EndpointOptions& options)
      : Endpoint(options),
        client_(std::move(client)),
        fallback_(std::move(fallback)),
        kept_(options.cache, options.server),
        parallelism_(options.jobs > 0 ? options.jobs : kDefaultRemoteRequests) {
    if (options.timeout.count() > 0) {
      options_.deadline = absl::Now() + absl::Seconds(options.timeout.count());
    }
  }

  absl::StatusOr<v1::CompileResponse> Compile(
      const v1::CompileRequest& request) const override {
    return CallOrFallBack(&Client::Compile, &Endpoint::Compile, request);
  }
  absl::StatusOr<v1::PackResponse> Pack(
      const v1::PackRequest& request) const override {
    return CallOrFallBack(&Client::Pack, &Endpoint::Pack, request);
  }
  absl::StatusOr<v1::InspectResponse> Inspect(
      const v1::InspectRequest& request) const override {
    return client_.Inspect(request, options_);
  }
  absl::StatusOr<v1::ListTargetsResponse> ListTargets() const override {
    return CallOrFallBack(&Client::ListTargets, &Endpoint::ListTargets);
  }
  absl::StatusOr<v1::ListBuiltinsResponse> ListBuiltins(
      const v1::ListBuiltinsRequest& request) const override {
    return client_.ListBuiltins(request, options_);
  }
  absl::StatusOr<v1::GetStatusResponse> GetStatus() const override {
    return client_.GetStatus(options_);
  }
  absl::Status ClearCache() const override {
    return client_.ClearCache(options_);
  }
  int parallelism() const override { return parallelism_; }

 private:
  template <typename Remote, typename Answer, typename... Request>
  Answer CallOrFallBack(Remote remote,
                        Answer (Endpoint::*local)(const Request&...) const,
                        const Request&... request) const {
    const auto do_without =
        [&](const absl::Status& cause) -> std::optional<Answer> {
      if (auto kept = kept_.Find(request...)) {
        WarnOnce(warned_of_cache_, "answering from this machine's cache",
                 cause);
        return *std::move(kept);
      }
      if (fallback_ == nullptr) return std::nullopt;
      WarnOnce(warned_of_fallback_, "compiling here", cause);
      return std::invoke(local, fallback_, request...);
    };
    if (has_given_up_ || client_.AreAllSilent()) {
      if (std::optional<Answer> answer = do_without(absl::UnavailableError(
              "every server was silent within the last minute")))
        return *std::move(answer);
    }
    Answer response = std::invoke(remote, client_, request..., options_);
    const absl::Status status = response.status();
    if (status.ok()) kept_.Keep(request..., *response);
    if (!absl::IsUnavailable(status) && !RetryHintOf(status)) return response;
    std::optional<Answer> answer = do_without(status);
    // Overload passes, so the next file tries the servers again.
    if (absl::IsUnavailable(status)) has_given_up_ = true;
    return std::move(answer).value_or(status);
  }

  static void WarnOnce(std::once_flag& warned, absl::string_view remedy,
                       const absl::Status& cause) {
    std::call_once(warned, [&] {
      WriteAll(STDERR_FILENO, absl::StrCat("kiln: warning: ", remedy, ": ",
                                           Printable(cause.message()), "\n"))
          .IgnoreError();
    });
  }

  const Client client_;
  const std::unique_ptr<Endpoint> fallback_;
  const KeptResults kept_;
  mutable std::atomic<bool> has_given_up_ = false;
  mutable std::once_flag warned_of_cache_, warned_of_fallback_;
  const int parallelism_;
  CallOptions options_;
};

absl::StatusOr<std::unique_ptr<Endpoint>> OpenEmbedded(
    const EndpointOptions& options) {
  PoolOptions pool_options = options.pool;
  pool_options.max_workers = options.jobs;
  KILN_ASSIGN_OR_RETURN(
      auto pool,
      Pool::Create(std::move(pool_options), MakeToolchainStore(options.cache)));
  KILN_ASSIGN_OR_RETURN(auto cache, OpenCache(options.cache));
  return std::make_unique<EmbeddedEndpoint>(std::move(pool), std::move(cache),
                                            options);
}

}  // namespace

Endpoint::Endpoint(const EndpointOptions& options) {
  if (options.timeout.count() > 0) {
    deadline_ =
        CallContext::Clock::now() +
        std::chrono::ceil<CallContext::Clock::duration>(options.timeout);
  }
}

absl::StatusOr<std::unique_ptr<Endpoint>> Endpoint::Open(
    const EndpointOptions& options) {
  if (options.server.empty()) return OpenEmbedded(options);
  ClientOptions client_options = options.client;
  client_options.has_fallback = options.fall_back;
  if (!options.cache.folder.empty())
    client_options.notes_folder = options.cache.folder / "silent-servers";
  std::unique_ptr<Endpoint> fallback;
  if (options.fall_back) {
    KILN_ASSIGN_OR_RETURN(fallback, OpenEmbedded(options));
    client_options.overload_patience = client_options.outage_patience;
  }
  // A failed handshake is reported as the call's error.
  gpr_set_log_function([](gpr_log_func_args*) {});
  KILN_ASSIGN_OR_RETURN(Client client,
                        Client::Create(options.server, client_options));
  return std::make_unique<RemoteEndpoint>(std::move(client),
                                          std::move(fallback), options);
}

}  // namespace kiln
