#include "services/pool/worker.h"

#include <algorithm>
#include <chrono>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/diagnostic_codes.h"
#include "core/status_macros.h"
#include "services/base/text.h"
#include "services/pool/connection.h"

namespace kiln {
namespace {

// For a worker to load, and to take a job off its socket.
constexpr std::chrono::seconds kResponseTimeout(120);

bool IsWorkersFault(const absl::Status& failure) {
  return failure.code() == Connection::kPeerGone ||
         failure.code() == Connection::kOutOfTime ||
         failure.code() == Connection::kOutOfMemory ||
         failure.code() == Connection::kGarbled;
}

}  // namespace

absl::Status Worker::AwaitHello(const CallContext& context) {
  if (offer_ != nullptr) return absl::OkStatus();
  worker::v1::Hello hello;
  const absl::Status status =
      Connection(*process_, context, kResponseTimeout).Receive(hello);
  if (!status.ok()) return FailStart(status);
  if (!hello.error().empty()) {
    reusable_ = false;
    return absl::UnavailableError(hello.error());
  }
  missing_sandbox_.assign(hello.missing_sandbox().begin(),
                          hello.missing_sandbox().end());
  offer_ = std::make_shared<const worker::v1::Offer>(
      std::move(*hello.mutable_offer()));
  return absl::OkStatus();
}

absl::StatusOr<worker::v1::Answer> Worker::Run(const Work& work,
                                               const CallContext& context) {
  owner_ = work.owner;
  absl::Status status = Connection(*process_, context, kResponseTimeout)
                            .Send(work.order, work.modules);
  worker::v1::Answer answer;
  if (status.ok()) {
    const auto limit =
        std::chrono::ceil<CallContext::Clock::duration>(options_.job_timeout);
    status = Connection(*process_, context, limit, options_.job_memory_bytes)
                 .Receive(answer);
  }
  if (!status.ok()) {
    KILN_ASSIGN_OR_RETURN(*answer.mutable_failure(), FailJob(status));
    return answer;
  }

  reusable_ = !answer.retiring() && answer.resident_bytes() <=
                                        std::min(options_.max_resident_bytes,
                                                 options_.job_memory_bytes / 2);
  process_->ClearRecords();
  return answer;
}

absl::Status Worker::FailStart(const absl::Status& failure) {
  reusable_ = false;
  const std::string& ending = process_->Kill();
  if (!IsWorkersFault(failure)) return failure;
  died_idle_ = failure.code() == Connection::kPeerGone;
  // The dynamic loader's complaint about a missing library is only there.
  const std::string output = process_->FirstLineOfOutput();
  return absl::UnavailableError(absl::StrCat(
      "cannot start kiln-worker: ",
      died_idle_ ? absl::StrCat("it ", ending) : std::string(failure.message()),
      output.empty() ? "" : ": ", output));
}

absl::StatusOr<worker::v1::Failure> Worker::FailJob(
    const absl::Status& failure) {
  reusable_ = false;
  const std::string& ending = process_->Kill();
  if (!IsWorkersFault(failure)) return failure;
  const Process::Progress progress = process_->ReadProgress();
  const bool out_of_memory = failure.code() == Connection::kOutOfMemory ||
                             process_->ran_out_of_memory();
  const bool died = failure.code() == Connection::kPeerGone && !out_of_memory;
  died_idle_ = died && progress.stage.empty();
  was_killed_by_others_ =
      died && (ending.starts_with("was killed by SIGKILL") ||
               ending.starts_with("was killed by SIGTERM"));
  const std::string where =
      progress.stage.empty() ? ""
                             : absl::StrCat(" in stage '", progress.stage, "'");

  worker::v1::Failure result;
  v1::Diagnostic& diagnostic = *result.mutable_error();
  const auto name = [&](DiagnosticCode code) {
    result.set_outcome(code.outcome);
    diagnostic.set_code(std::string(code.name));
  };
  diagnostic.set_severity(v1::SEVERITY_ERROR);
  diagnostic.set_function(progress.function);
  if (failure.code() == Connection::kOutOfTime) {
    name(codes::kTimeLimit);
    diagnostic.set_message(absl::StrCat(
        "the job ran past its limit of ", options_.job_timeout.count(),
        " s (--job-timeout) and was stopped", where));
  } else if (out_of_memory) {
    name(codes::kMemoryLimit);
    diagnostic.set_message(
        absl::StrCat("the job needed more memory than its limit of ",
                     FormatBytes(options_.job_memory_bytes),
                     " (--job-memory) and was stopped", where));
  } else {
    name(codes::kWorkerCrashed);
    diagnostic.set_message(died ? absl::StrCat("the compiler ", ending, where)
                                : absl::StrCat(failure.message(), where));
  }
  return result;
}

}  // namespace kiln
