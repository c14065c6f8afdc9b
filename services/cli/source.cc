#include "services/cli/source.h"

#include <algorithm>
#include <climits>
#include <filesystem>
#include <semaphore>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/status_macros.h"
#include "protos/defaults.h"
#include "services/base/chip.h"
#include "services/base/parallel.h"
#include "services/frontend/frontend.h"
#include "services/frontend/job.h"

namespace kiln {
namespace {

// With a server, many more files are in flight than this machine has cores.
absl::StatusOr<Translation> TranslateInTurn(const std::string& path,
                                            Language language,
                                            const v1::CompileRequest& request,
                                            const CompileFlags& flags,
                                            const Endpoint& endpoint,
                                            const CallContext& context) {
  const auto& targets = endpoint.Targets();
  if (!targets.ok()) return targets.status();
  const std::optional<Chip> chip = FindChip(*targets, request.architectures(0));
  if (!chip) {
    // The service says why, and what may have been meant.
    Translation none;
    none.mutable_result()->set_outcome(v1::OUTCOME_INVALID_OPTIONS);
    return none;
  }
  KILN_ASSIGN_OR_RETURN(worker::v1::FrontendJob job,
                        MakeFrontendJob(path, language, *chip,
                                        OptionsOf(request), flags.frontend));
  job.set_text(request.module().data());
  static std::counting_semaphore<> cores(
      std::min(AvailableCores(),
               flags.endpoint.jobs > 0 ? flags.endpoint.jobs : INT_MAX));
  cores.acquire();
  const absl::Cleanup release = [] { cores.release(); };
  KILN_ASSIGN_OR_RETURN(Translation translation,
                        Translate(job, flags.endpoint.cache, context));
  translation.mutable_result()->set_architecture(chip->name);
  // clang knew the file by a relative name, which a build tool would resolve
  // wrongly in a folder that is reached through a link.
  for (std::string& each : *translation.mutable_prerequisites()) {
    each = RenameFolder(each, std::filesystem::path(job.file()).parent_path(),
                        std::filesystem::path(path).parent_path());
  }
  return translation;
}

// Gives the file the name that the user gave it.
void RestoreName(const Translation& translation, const std::string& name,
                 v1::CompileResult& result) {
  for (v1::Diagnostic& diagnostic : *result.mutable_diagnostics()) {
    const std::string& file = diagnostic.position().file();
    if (!file.empty() &&
        (file == translation.file() || file == "./" + translation.file()))
      diagnostic.mutable_position()->set_file(name);
  }
}

// `request` has one architecture.
absl::StatusOr<v1::CompileResponse> Finish(const Translation& translation,
                                           const v1::CompileRequest& request,
                                           const Endpoint& endpoint) {
  v1::CompileResult clangs = translation.result();
  v1::CompileResponse response;
  const bool is_translated = clangs.outcome() == v1::OUTCOME_SUCCEEDED;
  // If clang refuses its command line, the service may know which architecture
  // or option is at fault, and says so even of an empty module.
  if (clangs.outcome() != v1::OUTCOME_INVALID_INPUT) {
    absl::StatusOr<v1::CompileResponse> answer = endpoint.Compile(request);
    if (!answer.ok()) return answer;
    if (answer->results_size() != 1)
      return absl::InternalError("the server's answer has no result");
    v1::CompileResult& result = *answer->mutable_results(0);
    if (is_translated) {
      clangs.mutable_diagnostics()->MergeFrom(result.diagnostics());
      clangs.mutable_timings()->MergeFrom(result.timings());
      result.mutable_diagnostics()->Swap(clangs.mutable_diagnostics());
      result.mutable_timings()->Swap(clangs.mutable_timings());
    }
    if (is_translated || result.outcome() == v1::OUTCOME_INVALID_OPTIONS)
      return answer;
  }
  *response.add_results() = std::move(clangs);
  return response;
}

}  // namespace

absl::StatusOr<v1::CompileResponse> CompileSource(
    const std::string& path, Language language,
    const v1::CompileRequest& request, const CompileFlags& flags,
    const Endpoint& endpoint, const Outputs& outputs,
    std::vector<Paths>& prerequisites) {
  const size_t count = request.architectures_size();
  if (count > 1 && !flags.saved_request.empty()) {
    return absl::InvalidArgumentError(
        "source code makes a request for each architecture, and --save-request "
        "takes one");
  }
  std::vector<v1::CompileResponse> responses(count);
  prerequisites.resize(count);
  absl::Status status = ParallelTry(
      count, endpoint.parallelism(), {.deadline = endpoint.deadline()},
      [&](int i, const CallContext& context) {
        v1::CompileRequest own = request;
        own.clear_architectures();
        own.add_architectures(request.architectures(i));
        AddDefaultsOf(language, own);
        absl::StatusOr<Translation> translation =
            TranslateInTurn(path, language, own, flags, endpoint, context);
        if (!translation.ok()) return translation.status();
        own.mutable_module()->set_data(
            std::move(*translation->mutable_bitcode()));
        prerequisites[i].assign(translation->prerequisites().begin(),
                                translation->prerequisites().end());
        KILN_RETURN_IF_ERROR(outputs.SaveRequest(own));
        absl::StatusOr<v1::CompileResponse> response =
            Finish(*translation, own, endpoint);
        if (!response.ok()) return response.status();
        RestoreName(*translation, own.module().name(),
                    *response->mutable_results(0));
        responses[i] = *std::move(response);
        return absl::OkStatus();
      });
  KILN_RETURN_IF_ERROR(status);

  v1::CompileResponse merged;
  for (v1::CompileResponse& response : responses) {
    if (response.has_toolchain())
      *merged.mutable_toolchain() = response.toolchain();
    *merged.add_results() = std::move(*response.mutable_results(0));
  }
  return merged;
}

}  // namespace kiln
