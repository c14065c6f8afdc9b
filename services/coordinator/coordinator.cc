#include "services/coordinator/coordinator.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/async/for_each.h"
#include "services/async/threads.h"
#include "services/base/constants.h"
#include "services/cache/key.h"
#include "services/coordinator/build.h"
#include "services/coordinator/headers.h"
#include "services/coordinator/module_names.h"
#include "services/coordinator/validate.h"

namespace kiln {

Coordinator::Reply<v1::CompileResponse> Coordinator::Compile(
    const HeldRequest& sent, const CallContext& context) const {
  const v1::CompileRequest& head = sent.head;
  KILN_CO_RETURN_IF_ERROR(ValidateRequest(head));
  if (head.architectures_size() > options_.max_architectures) {
    co_return absl::InvalidArgumentError(
        absl::StrCat("the request has ", head.architectures_size(),
                     " architectures, and the limit is ",
                     options_.max_architectures, " (--max-architectures)"));
  }
  KILN_CO_ASSIGN_OR_RETURN(const auto offer, co_await runner_.Targets(context));
  v1::CompileResponse response;
  *response.mutable_toolchain() = offer->listing().toolchain();
  KILN_CO_RETURN_IF_ERROR(
      CheckFingerprint(head.required_fingerprint(), response.toolchain()));

  KeepHeaders(sent, OwnerOf(context), headers_);
  std::optional<CacheKeys> keys;
  if (cache_.enabled() && !head.no_cache())
    keys.emplace(head, *offer, SourcesOf(context));
  std::vector<int> misses;
  for (const std::string& architecture : head.architectures()) {
    std::optional<v1::CompileResult> hit;
    if (keys) hit = co_await cache_.Find(keys->OfResult(architecture));
    if (!hit) misses.push_back(response.results_size());
    *response.add_results() = std::move(hit).value_or(v1::CompileResult());
  }

  if (!misses.empty()) {
    KILN_CO_RETURN_IF_ERROR(runner_.failure());
    const HeldRequest request = SupplyHeaders(sent, OwnerOf(context), headers_);
    std::atomic<bool> lacks_content = false;
    // Each architecture that is under way has tasks of its own.
    const size_t width = std::min<size_t>(misses.size(), parallelism());
    KILN_CO_ASSIGN_OR_RETURN(
        const Admission::Ticket ticket,
        admission_.Admit(
            context,
            request.size_bytes + (width - 1) * Admission::kBytesOfCall / 4));
    const BuildSite site{
        request,         runner_, admission_, cache_, keys ? &*keys : nullptr,
        OwnerOf(context)};
    KILN_CO_RETURN_IF_ERROR(co_await ForEach(
        misses.size(), width, context,
        [&](size_t i, const CallContext& each) -> Task<absl::Status> {
          std::optional<Cache::Result> result =
              co_await CompileMiss(site, head.architectures(misses[i]), each);
          if (!result) lacks_content = true;
          if (!result || !result->ok())
            co_return result ? result->status() : absl::OkStatus();
          *response.mutable_results(misses[i]) = **std::move(result);
          co_return absl::OkStatus();
        }));
    if (lacks_content) {
      response.clear_results();
      response.mutable_missing_digests()->Assign(request.missing.begin(),
                                                 request.missing.end());
    }
  }
  for (v1::CompileResult& result : *response.mutable_results()) {
    RestoreModuleNames(head, result);
    ++results_.at(result.cache_outcome());
  }
  co_return response;
}

Task<std::optional<Cache::Result>> Coordinator::CompileMiss(
    const BuildSite& site, absl::string_view architecture,
    const CallContext& context) const {
  const auto build = [&](const CallContext& shared) {
    return Build(site, architecture, shared);
  };
  const bool has_content = site.request.missing.empty();
  if (site.keys == nullptr) {
    if (!has_content) co_return std::nullopt;
    co_return co_await build(context);
  }
  const CacheKey key = site.keys->OfResult(architecture).front();
  if (!has_content) co_return co_await cache_.Join(key, context);
  co_return co_await cache_.Compile(key, context, build);
}

Coordinator::Reply<worker::v1::Answer> Coordinator::RunAdmitted(
    Work work, const CallContext& context) const {
  KILN_CO_ASSIGN_OR_RETURN(
      const Admission::Ticket ticket,
      admission_.Admit(context, work.order.ByteSizeLong()));
  work.owner = OwnerOf(context);
  co_return co_await runner_.Run(work, context);
}

std::vector<std::string> Coordinator::SourcesOf(
    const CallContext& context) const {
  std::vector<std::string> sources = {OwnerOf(context)};
  for (auto [each, end] = options_.may_read.equal_range(sources.front());
       each != end; ++each)
    sources.push_back(each->second);
  return sources;
}

Coordinator::Reply<v1::ListTargetsResponse> Coordinator::ListTargets(
    v1::ListTargetsRequest request, const CallContext& context) const {
  KILN_CO_RETURN_IF_ERROR(RefuseUnknownFields(request));
  KILN_CO_ASSIGN_OR_RETURN(const auto offer, co_await runner_.Targets(context));
  co_return offer->listing();
}

Coordinator::Reply<v1::ListBuiltinsResponse> Coordinator::ListBuiltins(
    v1::ListBuiltinsRequest request, const CallContext& context) const {
  KILN_CO_RETURN_IF_ERROR(RefuseUnknownFields(request));
  if (request.architecture().empty()) {
    co_return absl::InvalidArgumentError(
        "the request has no architecture: set it to one that ListTargets "
        "gives");
  }
  Work work;
  work.order.mutable_list_builtins()->set_architecture(request.architecture());
  *work.order.mutable_list_builtins()->mutable_options() = request.options();
  KILN_CO_ASSIGN_OR_RETURN(worker::v1::Answer answer,
                           co_await RunAdmitted(std::move(work), context));
  if (answer.has_list_builtins() && !answer.list_builtins().has_refusal())
    co_return std::move(*answer.mutable_list_builtins()->mutable_list());
  const worker::v1::Failure& failure = answer.has_failure()
                                           ? answer.failure()
                                           : answer.list_builtins().refusal();
  // The message may travel in a header, whose size gRPC limits.
  const std::string message = failure.error().message().substr(0, 1024);
  co_return failure.outcome() == v1::OUTCOME_INVALID_OPTIONS
      ? absl::InvalidArgumentError(message)
      : absl::UnavailableError(message);
}

Coordinator::Reply<v1::GetStatusResponse> Coordinator::GetStatus(
    v1::GetStatusRequest request, const CallContext& context) const {
  KILN_CO_RETURN_IF_ERROR(RefuseUnknownFields(request));
  KILN_CO_ASSIGN_OR_RETURN(const auto offer, co_await runner_.Targets(context));
  co_await ReadyToBlock();
  v1::GetStatusResponse response = Status(/*count_entries=*/true);
  *response.mutable_toolchain() = offer->listing().toolchain();
  co_return response;
}

v1::GetStatusResponse Coordinator::Status(bool count_entries) const {
  v1::GetStatusResponse response;
  response.set_version(kVersion);
  response.set_uptime_seconds((CallContext::Clock::now() - start_) /
                              std::chrono::seconds(1));
  *response.mutable_workers() = runner_.Status();
  v1::ResultCounts& counts = *response.mutable_results();
  counts.set_misses(results_[v1::CACHE_OUTCOME_MISS]);
  counts.set_hits(results_[v1::CACHE_OUTCOME_HIT]);
  counts.set_partial(results_[v1::CACHE_OUTCOME_PARTIAL]);
  counts.set_joined(results_[v1::CACHE_OUTCOME_JOINED]);
  for (v1::CacheTier& tier : cache_.Describe(count_entries))
    *response.add_cache() = std::move(tier);
  return response;
}

Coordinator::Reply<v1::ClearCacheResponse> Coordinator::ClearCache(
    v1::ClearCacheRequest request, const CallContext& context) const {
  if (!context.tenant.empty()) {
    co_return absl::PermissionDeniedError(
        "this server's cache holds other tenants' results too: its operator "
        "can clear the folder, and restart it");
  }
  KILN_CO_RETURN_IF_ERROR(RefuseUnknownFields(request));
  co_await ReadyToBlock();
  KILN_CO_RETURN_IF_ERROR(cache_.Clear());
  co_return v1::ClearCacheResponse();
}

}  // namespace kiln
