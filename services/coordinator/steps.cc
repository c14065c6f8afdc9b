// The coordinator's calls for steps of other compilers.

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "core/status_macros.h"
#include "services/async/threads.h"
#include "services/coordinator/coordinator.h"
#include "services/coordinator/validate.h"
#include "services/steps/entry.h"
#include "services/steps/offered_tools.h"
#include "services/steps/rules.h"

namespace kiln {
namespace {

using launch::v1::File;

// Or a caller could store a result under the key of other contents.
absl::Status CheckHashes(const launch::v1::Step& step) {
  for (const File& input : step.inputs()) {
    if (input.has_content() && input.hash() != BytesOf(HashOf(input.content())))
      return absl::InvalidArgumentError("the hash of " + input.name() +
                                        " is not that of its content");
  }
  return absl::OkStatus();
}

}  // namespace

Coordinator::Reply<launch::v1::RunStepResponse> Coordinator::RunStep(
    launch::v1::RunStepRequest request, const CallContext& context) const {
  co_await ReadyToBlock();
  const launch::v1::Step& step = request.step();
  KILN_CO_RETURN_IF_ERROR(RefuseUnknownFields(request));
  KILN_CO_RETURN_IF_ERROR(launch::CheckStep(step));
  KILN_CO_RETURN_IF_ERROR(
      options_.tools != nullptr
          ? options_.tools->Check(step.tool())
          : absl::FailedPreconditionError("this server has no --toolchain"));
  KILN_CO_RETURN_IF_ERROR(CheckHashes(step));

  KeyList keys;
  for (const std::string& tenant : SourcesOf(context))
    keys.push_back(launch::KeyOfStep(step, tenant));
  std::optional<Cache::Result> entry = co_await cache_.Find(keys);
  if (!entry && !std::ranges::all_of(step.inputs(), &File::has_content)) {
    entry = co_await cache_.Join(keys.front(), context);
  } else if (!entry) {
    KILN_CO_ASSIGN_OR_RETURN(const Admission::Ticket ticket,
                             admission_.Admit(context, request.ByteSizeLong()));
    entry = co_await cache_.Compile(
        keys.front(), context,
        [&](const CallContext& shared) { return ExecuteStep(step, shared); });
  }

  launch::v1::RunStepResponse response;
  if (!entry) co_return response;
  const Cache::Result& result = *entry;
  if (!result.ok()) co_return result.status();
  ++results_.at(result->cache_outcome());
  KILN_CO_ASSIGN_OR_RETURN(*response.mutable_result(),
                           launch::FromEntry(*result));
  co_return response;
}

Task<Cache::Result> Coordinator::ExecuteStep(const launch::v1::Step& step,
                                             const CallContext& context) const {
  launch::v1::StepResult result;
  const auto run = [&]() -> absl::Status {
    KILN_ASSIGN_OR_RETURN(result, options_.tools->Run(step, context));
    return absl::OkStatus();
  };
  KILN_CO_RETURN_IF_ERROR(co_await runner_.TakeTurn(context, run));
  co_return launch::AsEntry(result);
}

Coordinator::Reply<launch::v1::ListToolsResponse> Coordinator::ListTools(
    launch::v1::ListToolsRequest request, const CallContext& context) const {
  co_await ReadyToBlock();
  co_return options_.tools == nullptr ? launch::v1::ListToolsResponse()
                                      : options_.tools->List();
}

}  // namespace kiln
