// The coordinator's calls on binaries that exist already.

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/coordinator/coordinator.h"
#include "services/coordinator/validate.h"

namespace kiln {

absl::StatusOr<v1::PackResponse> Coordinator::Pack(
    const v1::PackRequest& request, const CallContext& context) const {
  if (absl::Status status = ValidateRequest(request); !status.ok())
    return status;
  // Machine code and PTX for each.
  if (request.images_size() / 2 > options_.max_architectures) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the request has ", request.images_size(),
        " images, and the limit is two for each of ",
        options_.max_architectures, " architectures (--max-architectures)"));
  }
  const auto targets = backend_.Targets(context);
  if (!targets.ok()) return targets.status();
  if (absl::Status status = CheckFingerprint(request.required_fingerprint(),
                                             (*targets)->toolchain());
      !status.ok()) {
    return status;
  }

  worker::v1::Job job;
  job.set_task(worker::v1::TASK_PACK);
  job.mutable_pack()->set_container(request.container());
  *job.mutable_pack()->mutable_images() = request.images();
  const auto pack = [&](const CallContext& shared) -> Cache::Result {
    absl::StatusOr<worker::v1::JobResult> answer = RunAdmitted(job, shared);
    if (!answer.ok()) return answer.status();
    answer->mutable_result()->set_cache_outcome(v1::CACHE_OUTCOME_MISS);
    return std::move(*answer->mutable_result());
  };
  // Cached, so that a build in which all hits wakes no worker.
  Cache::Result result =
      cache_.enabled() && !request.no_cache()
          ? cache_.GetOrCompile(CacheKeys({}, **targets, TenantOf(context))
                                    .OfContainer(job.pack()),
                                context, pack)
          : pack(context);
  if (!result.ok()) return result.status();

  v1::PackResponse response;
  response.set_outcome(result->outcome());
  response.mutable_diagnostics()->Swap(result->mutable_diagnostics());
  for (v1::Artifact& artifact : *result->mutable_artifacts()) {
    response.set_data(std::move(*artifact.mutable_data()));
    response.set_file_extension(artifact.file_extension());
  }
  return response;
}

absl::StatusOr<v1::InspectResponse> Coordinator::Inspect(
    const v1::InspectRequest& request, const CallContext& context) const {
  if (absl::Status status = RefuseUnknownFields(request); !status.ok())
    return status;
  worker::v1::Job job;
  job.set_task(worker::v1::TASK_INSPECT);
  *job.mutable_inspect() = request;
  absl::StatusOr<worker::v1::JobResult> answer = RunAdmitted(job, context);
  if (!answer.ok()) return answer.status();
  v1::InspectResponse response = std::move(*answer->mutable_inspection());
  response.set_outcome(answer->result().outcome());
  *response.mutable_diagnostics() = answer->result().diagnostics();
  return response;
}

}  // namespace kiln
