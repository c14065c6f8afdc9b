#include "services/cli/kept_results.h"

#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "services/base/modules.h"
#include "services/cache/key.h"

namespace kiln {
namespace {

void Put(Store& store, const CacheKey& key,
         const google::protobuf::MessageLite& message) {
  auto value = std::make_shared<const std::string>(message.SerializeAsString());
  const Store::Value old = store.Get(key);
  if (old == nullptr || *old != *value) store.Put(key, std::move(value));
}

template <typename Message>
std::optional<Message> Get(Store& store, const CacheKey& key) {
  const Store::Value value = store.Get(key);
  if (Message message; value != nullptr && message.ParseFromString(*value))
    return message;
  return std::nullopt;
}

worker::v1::Offer OfferOf(const v1::Toolchain& toolchain) {
  worker::v1::Offer offer;
  *offer.mutable_listing()->mutable_toolchain() = toolchain;
  return offer;
}

// The first is for results with no diagnostics, and the second for those that
// have the modules' names in them.
std::vector<std::string> OwnersOf(const std::string& owner,
                                  const v1::CompileRequest& request) {
  std::string names = owner;
  for (const v1::Module* module : ModulesOf(request))
    absl::StrAppend(&names, "\n", module->name().size(), ":", module->name());
  return {owner, names};
}

CacheKey KeyOf(v1::PackRequest request, const v1::Toolchain& toolchain,
               const std::string& owner) {
  request.clear_required_fingerprint();
  return CacheKeys({}, OfferOf(toolchain), {owner})
      .OfContainer(request)
      .front();
}

}  // namespace

KeptResults::KeptResults(const CacheOptions& cache, const std::string& servers)
    : results_(MakeResultStore(cache)), toolchains_(MakeToolchainStore(cache)) {
  const std::set<std::string> sorted =
      absl::StrSplit(servers, absl::ByAnyChar(", "), absl::SkipEmpty());
  owner_ = absl::StrCat("servers ", absl::StrJoin(sorted, " "));
}

void KeptResults::Keep(const v1::CompileRequest& request,
                       const v1::CompileResponse& response) const {
  if (results_ == nullptr || request.no_cache() ||
      response.results_size() != request.architectures_size())
    return;
  Put(*toolchains_, HashOf(owner_), response.toolchain());
  const worker::v1::Offer offer = OfferOf(response.toolchain());
  const CacheKeys keys(request, offer, OwnersOf(owner_, request));
  for (int i = 0; i < response.results_size(); ++i) {
    if (response.results(i).outcome() != v1::OUTCOME_SUCCEEDED) continue;
    v1::CompileResult hit = response.results(i);
    hit.set_cache_outcome(v1::CACHE_OUTCOME_HIT);
    hit.clear_timings();
    hit.clear_compiled_parts();
    Put(*results_,
        keys.OfResult(
            request.architectures(i))[hit.diagnostics().empty() ? 0 : 1],
        hit);
  }
}

void KeptResults::Keep(const v1::PackRequest& request,
                       const v1::PackResponse& response) const {
  if (request.no_cache() || response.outcome() != v1::OUTCOME_SUCCEEDED) return;
  if (const auto toolchain = LastToolchain(request.required_fingerprint()))
    Put(*results_, KeyOf(request, *toolchain, owner_), response);
}

void KeptResults::Keep(const v1::ListTargetsResponse& listing) const {
  if (toolchains_ != nullptr)
    Put(*toolchains_, HashOf(owner_ + "\ntargets"), listing);
}

std::optional<v1::CompileResponse> KeptResults::Find(
    const v1::CompileRequest& request) const {
  const auto toolchain = LastToolchain(request.required_fingerprint());
  if (!toolchain || request.no_cache()) return std::nullopt;
  const worker::v1::Offer offer = OfferOf(*toolchain);
  const CacheKeys keys(request, offer, OwnersOf(owner_, request));
  v1::CompileResponse response;
  *response.mutable_toolchain() = *toolchain;
  for (const std::string& architecture : request.architectures()) {
    std::optional<v1::CompileResult> result;
    for (const CacheKey& key : keys.OfResult(architecture)) {
      if (!result) result = Get<v1::CompileResult>(*results_, key);
    }
    if (!result) return std::nullopt;
    *response.add_results() = *std::move(result);
  }
  return response;
}

std::optional<v1::PackResponse> KeptResults::Find(
    const v1::PackRequest& request) const {
  const auto toolchain = LastToolchain(request.required_fingerprint());
  if (!toolchain || request.no_cache()) return std::nullopt;
  return Get<v1::PackResponse>(*results_, KeyOf(request, *toolchain, owner_));
}

std::optional<v1::ListTargetsResponse> KeptResults::Find() const {
  if (toolchains_ == nullptr) return std::nullopt;
  return Get<v1::ListTargetsResponse>(*toolchains_,
                                      HashOf(owner_ + "\ntargets"));
}

std::optional<v1::Toolchain> KeptResults::LastToolchain(
    const std::string& required) const {
  if (toolchains_ == nullptr) return std::nullopt;
  auto toolchain = Get<v1::Toolchain>(*toolchains_, HashOf(owner_));
  if (toolchain && !required.empty() && required != toolchain->fingerprint())
    return std::nullopt;
  return toolchain;
}

}  // namespace kiln
