#include "services/launch/farm.h"

#include <utility>
#include <vector>

#include "core/status_macros.h"
#include "grpc/support/log.h"
#include "kiln/launch/v1/steps.grpc.pb.h"
#include "services/client/retries.h"
#include "services/client/servers.h"

namespace kiln::launch {

absl::StatusOr<Farm> Farm::Connect(const EndpointOptions& options) {
  ClientOptions client = options.client;
  client.has_fallback = true;
  // A busy farm is still quicker than a small machine, but not for ever.
  client.overload_patience = absl::Minutes(1);
  if (!options.cache.folder.empty())
    client.notes_folder = options.cache.folder / "silent-servers";
  // A failed handshake is reported as the call's error.
  gpr_set_log_function([](gpr_log_func_args*) {});
  KILN_ASSIGN_OR_RETURN(std::unique_ptr<Servers> servers,
                        Servers::Create(options.server, client));
  return Farm(std::move(servers));
}

absl::StatusOr<v1::StepResult> Farm::Run(
    const v1::Step& step, absl::FunctionRef<void(v1::Step&)> fill,
    const CallContext& context) const {
  if (servers_->AreAllSilent())
    return absl::UnavailableError(
        "every server was silent within the last minute");
  v1::RunStepRequest request;
  *request.mutable_step() = step;
  v1::RunStepResponse response;
  std::vector<size_t> order = servers_->NextOrder();
  const auto call = [&] {
    return CallAny(*servers_, order, {.cancellation = context.stop},
                   [&](Servers::Attempt& attempt) {
                     return v1::StepCompiler::Stub(attempt.channel())
                         .RunStep(attempt.context(), request, &response);
                   });
  };
  KILN_RETURN_IF_ERROR(call());
  if (!response.has_result()) {
    fill(*request.mutable_step());
    KILN_RETURN_IF_ERROR(call());
  }
  if (!response.has_result())
    return absl::InternalError("the server's answer has no result");
  return std::move(*response.mutable_result());
}

absl::StatusOr<v1::ListToolsResponse> Farm::ListTools() const {
  v1::ListToolsResponse response;
  std::vector<size_t> order = servers_->NextOrder();
  KILN_RETURN_IF_ERROR(
      CallAny(*servers_, order, {}, [&](Servers::Attempt& attempt) {
        return v1::StepCompiler::Stub(attempt.channel())
            .ListTools(attempt.context(), {}, &response);
      }));
  return response;
}

}  // namespace kiln::launch
