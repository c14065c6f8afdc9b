#include "services/coordinator/coordinator.h"

#include <mutex>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "services/base/parallel.h"
#include "services/coordinator/validate.h"

namespace kiln {
namespace {

// The first error among several threads.
class FirstError {
 public:
  void Update(const absl::Status& status) {
    std::lock_guard lock(mutex_);
    status_.Update(status);
  }

  absl::Status Get() const {
    std::lock_guard lock(mutex_);
    return status_;
  }

 private:
  mutable std::mutex mutex_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<v1::CompileResponse> Coordinator::Compile(
    const v1::CompileRequest& request, const CallContext& context) const {
  absl::Status status = ValidateRequest(request);
  if (status.ok())
    status = CheckFingerprint(request.required_fingerprint(), context);
  if (!status.ok()) return status;

  v1::CompileResponse response;
  for (int i = 0; i < request.architectures_size(); ++i) response.add_results();

  // An error fails the whole call, so it stops the other architectures too.
  FirstError error;
  CallContext job_context = context;
  job_context.interruption = [&] {
    absl::Status first = error.Get();
    return first.ok() ? context.Check() : first;
  };
  ParallelFor(request.architectures_size(), parallelism(), [&](size_t i) {
    absl::StatusOr<v1::CompileResult> result =
        backend_.Compile(request, request.architectures(i), job_context);
    if (result.ok()) {
      *response.mutable_results(i) = *std::move(result);
    } else {
      error.Update(result.status());
    }
  });
  if (status = error.Get(); !status.ok()) return status;

  // Last, so that the jobs did not have to wait for a worker to start.
  const auto targets = backend_.Targets(context);
  if (!targets.ok()) return targets.status();
  *response.mutable_toolchain() = (*targets)->toolchain();
  return response;
}

absl::StatusOr<v1::ListTargetsResponse> Coordinator::ListTargets(
    const v1::ListTargetsRequest& request, const CallContext& context) const {
  if (absl::Status status = RefuseUnknownFields(request); !status.ok()) {
    return status;
  }
  const auto targets = backend_.Targets(context);
  if (!targets.ok()) return targets.status();
  return **targets;
}

absl::StatusOr<v1::ListBuiltinsResponse> Coordinator::ListBuiltins(
    const v1::ListBuiltinsRequest& request, const CallContext& context) const {
  if (absl::Status status = RefuseUnknownFields(request); !status.ok()) {
    return status;
  }
  if (request.architecture().empty()) {
    return absl::InvalidArgumentError(
        "the request has no architecture: set it to one that ListTargets "
        "gives");
  }
  return backend_.ListBuiltins(request, context);
}

absl::Status Coordinator::CheckFingerprint(absl::string_view required,
                                           const CallContext& context) const {
  if (required.empty()) return absl::OkStatus();
  const auto targets = backend_.Targets(context);
  if (!targets.ok()) return targets.status();
  const std::string& actual = (*targets)->toolchain().fingerprint();
  if (actual == required) return absl::OkStatus();
  // The message travels in a header, whose size gRPC limits.
  return absl::FailedPreconditionError(
      absl::StrCat("the toolchain's fingerprint is ", actual,
                   ", but the request requires ", required.substr(0, 256)));
}

}  // namespace kiln
