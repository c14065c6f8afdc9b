#include "services/cli/endpoint.h"

#include <chrono>
#include <utility>

#include "absl/time/clock.h"
#include "services/client/client.h"
#include "services/coordinator/coordinator.h"
#include "services/pool/pool.h"

namespace kiln {
namespace {

// Enough to fill a large server, whose size the client does not know.
constexpr int kDefaultRemoteRequests = 64;

class EmbeddedEndpoint final : public Endpoint {
 public:
  EmbeddedEndpoint(std::unique_ptr<Pool> pool, const Flags& flags)
      : pool_(std::move(pool)),
        cache_(MakeResultStores(flags.cache)),
        coordinator_(*pool_, cache_) {
    if (flags.timeout.count() > 0) {
      context_.deadline =
          CallContext::Clock::now() +
          std::chrono::ceil<CallContext::Clock::duration>(flags.timeout);
    }
  }

  absl::StatusOr<v1::CompileResponse> Compile(
      const v1::CompileRequest& request) const override {
    return coordinator_.Compile(request, context_);
  }
  absl::StatusOr<v1::ListTargetsResponse> ListTargets() const override {
    return coordinator_.ListTargets({}, context_);
  }
  absl::StatusOr<v1::ListBuiltinsResponse> ListBuiltins(
      const v1::ListBuiltinsRequest& request) const override {
    return coordinator_.ListBuiltins(request, context_);
  }
  absl::StatusOr<v1::GetStatusResponse> GetStatus() const override {
    return coordinator_.GetStatus({}, context_);
  }
  absl::Status ClearCache() const override {
    return coordinator_.ClearCache({}, context_).status();
  }
  int parallelism() const override { return coordinator_.parallelism(); }

 private:
  const std::unique_ptr<Pool> pool_;
  Cache cache_;
  const Coordinator coordinator_;
  CallContext context_;
};

class RemoteEndpoint final : public Endpoint {
 public:
  RemoteEndpoint(Client client, const Flags& flags)
      : client_(std::move(client)),
        parallelism_(flags.jobs > 0 ? flags.jobs : kDefaultRemoteRequests) {
    if (flags.timeout.count() > 0) {
      options_.deadline = absl::Now() + absl::Seconds(flags.timeout.count());
    }
  }

  absl::StatusOr<v1::CompileResponse> Compile(
      const v1::CompileRequest& request) const override {
    return client_.Compile(request, options_);
  }
  absl::StatusOr<v1::ListTargetsResponse> ListTargets() const override {
    return client_.ListTargets(options_);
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
  const Client client_;
  const int parallelism_;
  CallOptions options_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Endpoint>> Endpoint::Open(const Flags& flags) {
  if (flags.server.empty()) {
    absl::StatusOr<std::unique_ptr<Pool>> pool =
        Pool::Create(flags.pool, MakeToolchainStore(flags.cache));
    if (!pool.ok()) return pool.status();
    return std::make_unique<EmbeddedEndpoint>(*std::move(pool), flags);
  }
  absl::StatusOr<Client> client = Client::Create(flags.server);
  if (!client.ok()) return client.status();
  return std::make_unique<RemoteEndpoint>(*std::move(client), flags);
}

}  // namespace kiln
