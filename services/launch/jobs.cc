#include "services/launch/jobs.h"

#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "services/async/threads.h"
#include "services/async/wait.h"
#include "services/base/io.h"
#include "services/base/parallel.h"
#include "services/base/text.h"
#include "services/cache/file_leases.h"
#include "services/steps/entry.h"
#include "services/steps/execute.h"

namespace kiln::launch {

Jobs::Jobs(const EndpointOptions& options, const Records& records,
           Jobserver jobserver)
    : options_(options), records_(records) {
  std::vector<std::unique_ptr<Store>> tiers;
  std::unique_ptr<Leases> leases;
  if (std::unique_ptr<Store> disk = MakeResultStore(options.cache)) {
    tiers.push_back(std::move(disk));
    leases = std::make_unique<FileLeases>(options.cache.folder / "leases");
  }
  leases_ = leases.get();
  slots_ =
      std::make_unique<Slots>(AvailableCores(), leases_, std::move(jobserver));
  cache_ = std::make_unique<Cache>(std::move(tiers), std::move(leases));
}

absl::StatusOr<v1::StepResult> Jobs::Run(
    const v1::Step& step, const Tool& tool,
    absl::FunctionRef<void(v1::Step&)> fill, const CallContext& context) {
  const auto compute = [&](const CallContext& shared) -> Task<Cache::Result> {
    if (const auto remote = TryFarm(step, tool, fill, shared))
      co_return AsEntry(*remote);
    KILN_CO_ASSIGN_OR_RETURN(const Slots::Ticket slot, slots_->Take(shared));
    records_.Add(Event::kLocalStep, step.tool().kind());
    v1::Step whole = step;
    fill(whole);
    KILN_CO_ASSIGN_OR_RETURN(const v1::StepResult result,
                             ExecuteStep(whole, tool, {}, shared));
    co_return AsEntry(result);
  };
  // After a wait for another process, it goes on on one of those.
  AllowThreads(1);
  const KeyList keys = {KeyOfStep(step)};
  const Cache::Result entry =
      Wait(cache_->GetOrCompile(keys, context, compute));
  AllowThreads(-1);
  if (!entry.ok()) return entry.status();
  if (entry->cache_outcome() != kiln::v1::CACHE_OUTCOME_MISS)
    records_.Add(Event::kCachedStep, step.tool().kind());
  return FromEntry(*entry);
}

Leases::Claim Jobs::ClaimOrAwait(const CacheKey& key,
                                 const CallContext& context) {
  if (leases_ == nullptr) return {};
  Leases::Claim claim = leases_->TryClaim(key);
  while (claim.rival != 0 && context.Check().ok()) {
    std::this_thread::sleep_for(CallContext::kCheckInterval);
    if (leases_->TryClaim(key).rival != claim.rival) break;
  }
  return claim;
}

std::optional<v1::StepResult> Jobs::TryFarm(
    const v1::Step& step, const Tool& tool,
    absl::FunctionRef<void(v1::Step&)> fill, const CallContext& context) {
  if (options_.server.empty()) return std::nullopt;
  std::call_once(connected_, [&] { farm_ = Farm::Connect(options_); });
  absl::StatusOr<v1::StepResult> result =
      !farm_.ok()     ? farm_.status()
      : has_given_up_ ? absl::UnavailableError("an earlier step found none")
                      : farm_->Run(step, fill, context);
  const absl::Status& status = result.status();
  if (status.ok()) {
    records_.Add(Event::kRemoteStep, step.tool().kind());
    return *std::move(result);
  }
  // A wrong setting would else slow each build in silence.
  if (!farm_.ok() || absl::IsUnauthenticated(status)) {
    std::call_once(warned_, [&] {
      WriteAll(STDERR_FILENO,
               absl::StrCat("kiln-launch: warning: compiling here: ",
                            Printable(status.message()), "\n"))
          .IgnoreError();
    });
  }
  // The last two are the answers of an older server.
  if (farm_.ok() &&
      (absl::IsFailedPrecondition(status) || absl::IsInvalidArgument(status) ||
       absl::IsUnimplemented(status))) {
    records_.Add(Event::kNotOffered, status.message());
    records_.AddRefused(tool);
  } else if (!absl::IsCancelled(status)) {
    records_.Add(Event::kServerLost, status.message());
    if (absl::IsUnavailable(status)) has_given_up_ = true;
  }
  return std::nullopt;
}

}  // namespace kiln::launch
