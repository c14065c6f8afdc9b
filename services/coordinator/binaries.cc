// The coordinator's calls on binaries that exist already.

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/cache/key.h"
#include "services/coordinator/coordinator.h"
#include "services/coordinator/validate.h"

namespace kiln {
namespace {

// The cache holds only results of compiles, so a container is an artifact.
v1::CompileResult AsEntry(v1::PackResponse packed) {
  v1::CompileResult entry;
  entry.set_outcome(packed.outcome());
  entry.set_cache_outcome(v1::CACHE_OUTCOME_MISS);
  entry.mutable_diagnostics()->Swap(packed.mutable_diagnostics());
  v1::Artifact& artifact = *entry.add_artifacts();
  artifact.set_data(std::move(*packed.mutable_data()));
  artifact.set_file_extension(packed.file_extension());
  return entry;
}

}  // namespace

Coordinator::Reply<v1::PackResponse> Coordinator::Pack(
    v1::PackRequest request, const CallContext& context) const {
  KILN_CO_RETURN_IF_ERROR(ValidateRequest(request));
  // Machine code and PTX for each.
  if (request.images_size() / 2 > options_.max_architectures) {
    co_return absl::InvalidArgumentError(absl::StrCat(
        "the request has ", request.images_size(),
        " images, and the limit is two for each of ",
        options_.max_architectures, " architectures (--max-architectures)"));
  }
  KILN_CO_ASSIGN_OR_RETURN(const auto offer, co_await runner_.Targets(context));
  KILN_CO_RETURN_IF_ERROR(CheckFingerprint(request.required_fingerprint(),
                                           offer->listing().toolchain()));

  Work work;
  work.order.mutable_pack()->set_container(request.container());
  work.order.mutable_pack()->mutable_images()->Swap(request.mutable_images());
  const auto pack = [&](const CallContext& shared) -> Task<Cache::Result> {
    KILN_CO_ASSIGN_OR_RETURN(worker::v1::Answer answer,
                             co_await RunAdmitted(std::move(work), shared));
    co_return AsEntry(answer.has_failure()
                          ? Failed<v1::PackResponse>(answer.failure())
                          : std::move(*answer.mutable_pack()));
  };
  // Cached, so that a build in which all hits wakes no worker.
  Cache::Result result;
  if (cache_.enabled() && !request.no_cache()) {
    const KeyList keys = CacheKeys({}, *offer, SourcesOf(context))
                             .OfContainer(work.order.pack());
    result = co_await cache_.GetOrCompile(keys, context, pack);
  } else {
    result = co_await pack(context);
  }
  if (!result.ok()) co_return result.status();

  v1::PackResponse response;
  response.set_outcome(result->outcome());
  response.mutable_diagnostics()->Swap(result->mutable_diagnostics());
  for (v1::Artifact& artifact : *result->mutable_artifacts()) {
    response.set_data(std::move(*artifact.mutable_data()));
    response.set_file_extension(artifact.file_extension());
  }
  co_return response;
}

Coordinator::Reply<v1::InspectResponse> Coordinator::Inspect(
    v1::InspectRequest request, const CallContext& context) const {
  KILN_CO_RETURN_IF_ERROR(RefuseUnknownFields(request));
  Work work;
  *work.order.mutable_inspect() = std::move(request);
  KILN_CO_ASSIGN_OR_RETURN(worker::v1::Answer answer,
                           co_await RunAdmitted(std::move(work), context));
  co_return answer.has_failure() ? Failed<v1::InspectResponse>(answer.failure())
                                 : std::move(*answer.mutable_inspect());
}

}  // namespace kiln
