#include "services/launch/launch.h"

#include <malloc.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "core/status_macros.h"
#include "services/base/environment.h"
#include "services/base/io.h"
#include "services/base/text.h"
#include "services/cli/endpoint_options.h"
#include "services/cli/files.h"
#include "services/cli/process.h"
#include "services/launch/build.h"
#include "services/launch/call_memory.h"
#include "services/launch/interruption.h"

namespace kiln::launch {
namespace {

using local::v1::CallResult;

absl::Status Deliver(const CallResult& result) {
  for (const local::v1::Delivery& file : result.files()) {
    if (!WriteOutput(file.path(), file.content()).ok())
      return absl::UnavailableError("cannot write " + file.path());
  }
  WriteAll(STDOUT_FILENO, result.standard_output()).IgnoreError();
  WriteAll(STDERR_FILENO, result.standard_error()).IgnoreError();
  return absl::OkStatus();
}

// The machine's GPU or CPU may change. ptxas has no more work than its one job.
bool CanBeRemembered(Compiler compiler, const Call& call) {
  return compiler != Compiler::kPtxas &&
         std::ranges::none_of(call.arguments, [](const std::string& word) {
           return word == "native" || absl::StrContains(word, "=native");
         });
}

class Launcher {
 public:
  Launcher(Compiler compiler, Call call, EndpointOptions options,
           Jobserver jobserver)
      : compiler_(compiler),
        call_(std::move(call)),
        options_(std::move(options)),
        jobserver_(std::move(jobserver)) {
    std::error_code error;
    const std::string folder = std::filesystem::current_path(error);
    if (error) return;
    roots_ = Roots::Around(folder);
    if (store_ != nullptr && CanBeRemembered(compiler, call_))
      memory_.emplace(*store_, call_, folder, roots_);
  }

  absl::Status Run() {
    std::optional<absl::Status> hit = TryHit();
    absl::Status status = hit ? *hit : Miss();
    if (!status.ok()) records_.Add(EventOf(status), status.message());
    return status;
  }

 private:
  std::optional<absl::Status> TryHit() {
    const std::optional<CallResult> kept =
        memory_ ? memory_->Recall() : std::nullopt;
    if (!kept) return std::nullopt;
    KILN_RETURN_IF_ERROR(Deliver(*kept));
    records_.Add(Event::kHit, call_.compiler);
    return absl::OkStatus();
  }

  absl::Status Miss() {
    PrepareProcess();
    // Texts of megabytes come and go, and new pages cost more than copying.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    const Interruption interruption;
    const CallContext context = {.stop = interruption.token()};
    Jobs& jobs = jobs_.emplace(options_, records_, std::move(jobserver_));
    const Leases::Claim claim =
        memory_ ? jobs.ClaimOrAwait(memory_->LeaseKey(), context)
                : Leases::Claim();
    if (const auto hit = claim.rival != 0 ? TryHit() : std::nullopt)
      return *hit;

    KILN_ASSIGN_OR_RETURN(const Scratch folder, Scratch::Create());
    call_.folder = folder.path();
    Watch watch(store_.get(), folder.path());
    KILN_ASSIGN_OR_RETURN(Plan plan,
                          AskForPlan(compiler_, call_, watch, context));
    KILN_ASSIGN_OR_RETURN(Built built,
                          Build(std::move(plan), roots_,
                                {folder, watch, jobs, store_.get()}, context));
    KILN_RETURN_IF_ERROR(Deliver(built.result));
    if (built.tie != nullptr && compiler_ != Compiler::kPtxas)
      records_.Add(Event::kTied, built.tie);
    if (memory_) memory_->Remember(std::move(built), watch);
    records_.Add(Event::kBuilt, call_.compiler);
    return absl::OkStatus();
  }

  const Compiler compiler_;
  Call call_;
  const EndpointOptions options_;
  Jobserver jobserver_;
  const Records records_{options_.cache.folder};
  const std::unique_ptr<Store> store_ = MakeResultStore(options_.cache);
  Roots roots_;
  std::optional<CallMemory> memory_;
  std::optional<Jobs> jobs_;
};

}  // namespace

absl::Status Launch(Compiler compiler, Call call) {
  Jobserver jobserver = Jobserver::Of(Environment("MAKEFLAGS"));
  absl::StatusOr<EndpointOptions> options = EndpointOptions::FromEnvironment();
  if (!options.ok()) {
    WriteAll(STDERR_FILENO, "kiln-launch: warning: " +
                                Printable(options.status().message()) + "\n")
        .IgnoreError();
    return options.status();
  }
  // Never destroyed: shutting gRPC down takes longer than a hit.
  static auto* const launcher = new Launcher(
      compiler, std::move(call), *std::move(options), std::move(jobserver));
  return launcher->Run();
}

}  // namespace kiln::launch
