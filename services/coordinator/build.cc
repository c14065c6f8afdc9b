#include "services/coordinator/build.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "services/async/for_each.h"
#include "services/async/threads.h"
#include "services/base/constants.h"
#include "services/coordinator/batches.h"

namespace kiln {
namespace {

using worker::v1::Answer;
using Result = absl::StatusOr<v1::CompileResult>;

bool Succeeded(const v1::CompileResult& result) {
  return result.outcome() == v1::OUTCOME_SUCCEEDED;
}

void AddTimings(const v1::CompileResult& from, v1::CompileResult& to) {
  auto& timings = *to.mutable_timings();
  for (const v1::StageTiming& timing : from.timings()) {
    const auto found =
        std::ranges::find(timings, timing.stage(), &v1::StageTiming::stage);
    if (found == timings.end()) {
      *timings.Add() = timing;
    } else {
      found->set_wall_microseconds(found->wall_microseconds() +
                                   timing.wall_microseconds());
    }
  }
}

class Builder {
 public:
  Builder(const BuildSite& site, absl::string_view architecture,
          const CallContext& context)
      : site_(site),
        context_(context),
        is_apart_(site.request.head.options().split() ==
                  v1::SPLIT_BINARY_PER_KERNEL) {
    goal_.set_architecture(std::string(architecture));
    *goal_.mutable_options() = site.request.head.options();
    *goal_.mutable_outputs() = site.request.head.outputs();
  }

  Task<Result> Run() {
    KILN_CO_ASSIGN_OR_RETURN(v1::CompileResult result,
                             co_await CompileOrCut(/*is_again=*/false));
    if (plan_.parts().empty()) co_return result;
    // The parts' code takes their place, and is copied once for the join.
    KILN_CO_ASSIGN_OR_RETURN(const Admission::Ticket room,
                             co_await site_.admission.ReserveForParts(
                                 context_, 2 * plan_.ByteSizeLong(),
                                 [&] { worker::v1::Plan().Swap(&plan_); }));
    if (plan_.parts().empty()) {
      KILN_CO_ASSIGN_OR_RETURN(result,
                               co_await CompileOrCut(/*is_again=*/true));
      if (plan_.parts().empty()) co_return result;
    }
    co_return co_await FinishParts(std::move(result));
  }

 private:
  Work NewWork(bool with_modules) const {
    return {.modules = with_modules ? site_.request.modules : absl::Cord(),
            .owner = site_.owner,
            .continues_request = true};
  }

  // Sets the plan, if there is one.
  Task<Result> CompileOrCut(bool is_again) {
    Work work = NewWork(/*with_modules=*/true);
    work.continues_request = is_again;
    *work.order.mutable_compile()->mutable_goal() = goal_;
    KILN_CO_ASSIGN_OR_RETURN(Answer answer,
                             co_await site_.runner.Run(work, context_));
    if (answer.has_compile())
      plan_.Swap(answer.mutable_compile()->mutable_plan());
    co_return ResultOf(std::move(answer));
  }

  // `result` has the warnings about the input.
  Task<Result> FinishParts(v1::CompileResult result) {
    KILN_CO_RETURN_IF_ERROR(co_await CompileParts());
    const auto failed = std::ranges::find_if_not(parts_, Succeeded);
    if (failed != parts_.end()) co_return co_await Explain(std::move(*failed));
    const int own_warnings = result.diagnostics_size();
    Collect(result);
    if (!is_apart_) {
      KILN_CO_ASSIGN_OR_RETURN(result, co_await Join(std::move(result)));
      if (!Succeeded(result)) co_return co_await Explain(std::move(result));
    }
    if (result.diagnostics_size() == own_warnings) co_return result;
    co_return co_await Locate(std::move(result));
  }

  // Of a job that compiles.
  v1::CompileResult ResultOf(Answer answer) const {
    v1::CompileResult result;
    if (answer.has_compile())
      result.Swap(answer.mutable_compile()->mutable_result());
    if (!answer.parts().results().empty())
      result.Swap(answer.mutable_parts()->mutable_results(0));
    if (answer.has_join()) result.Swap(answer.mutable_join());
    if (answer.has_explain()) result.Swap(answer.mutable_explain());
    if (answer.has_failure()) {
      result = Failed<v1::CompileResult>(answer.failure());
      result.set_architecture(absl::AsciiStrToLower(goal_.architecture()));
    }
    constexpr uint64_t kNoticeableMicroseconds = 1000;
    if (answer.queued_microseconds() >= kNoticeableMicroseconds) {
      v1::StageTiming& timing = *result.add_timings();
      timing.set_stage(kQueueStage);
      timing.set_wall_microseconds(answer.queued_microseconds());
    }
    return result;
  }

  Task<Result> RunJob(const Work& work, const CallContext& context) {
    KILN_CO_ASSIGN_OR_RETURN(Answer answer,
                             co_await site_.runner.Run(work, context));
    co_return ResultOf(std::move(answer));
  }

  Work WorkOn(const Batch& parts) const {
    Work work = NewWork(/*with_modules=*/false);
    worker::v1::PartsJob& job = *work.order.mutable_parts();
    *job.mutable_goal() = goal_;
    for (const int part : parts) job.add_texts(plan_.parts(part));
    return work;
  }

  KeyList KeysOf(int part) const {
    return site_.keys->OfPart(plan_.parts(part), goal_.architecture());
  }

  Task<Result> CompileAlone(int part, const CallContext& context) {
    const Work work = WorkOn({part});
    const auto compile = [&](const CallContext& shared) {
      return RunJob(work, shared);
    };
    if (site_.keys == nullptr) co_return co_await compile(context);
    co_return co_await site_.cache.GetOrCompile(KeysOf(part), context, compile);
  }

  // Takes only the successes, so that whether a part fails never depends on its
  // neighbours. Each is found and kept by itself, with no flight or lease.
  Task<absl::Status> TryTogether(const Batch& batch,
                                 const CallContext& context) {
    Batch missing;
    for (const int part : batch) {
      std::optional<v1::CompileResult> found;
      if (site_.keys != nullptr)
        found = co_await site_.cache.Find(KeysOf(part));
      if (found) {
        parts_[part] = *std::move(found);
      } else {
        missing.push_back(part);
      }
    }
    if (missing.size() < 2) co_return absl::OkStatus();
    const Work work = WorkOn(missing);
    KILN_CO_ASSIGN_OR_RETURN(Answer answer,
                             co_await site_.runner.Run(work, context));
    co_await ReadyToBlock();
    auto& results = *answer.mutable_parts()->mutable_results();
    for (int i = 0; i < std::min<int>(results.size(), std::ssize(missing));
         ++i) {
      if (!Succeeded(results[i])) continue;
      if (site_.keys != nullptr)
        site_.cache.Keep(KeysOf(missing[i]).front(), results[i]);
      parts_[missing[i]].Swap(&results[i]);
    }
    co_return absl::OkStatus();
  }

  // After a part has failed the others are still compiled: the next attempt
  // will want them.
  Task<absl::Status> CompileParts() {
    std::vector<size_t> sizes;
    for (const std::string& text : plan_.parts()) sizes.push_back(text.size());
    parts_.resize(sizes.size());
    const size_t workers = site_.runner.parallelism();
    const std::vector<Batch> batches = MakeBatches(sizes, workers);
    std::atomic<bool> is_hopeless = false;
    // Some more than there are workers, so that one is always in the queue.
    co_return co_await ForEach(
        batches.size(), workers + 2, context_,
        [&](size_t i, const CallContext& context) -> Task<absl::Status> {
          if (batches[i].size() > 1 && !is_hopeless)
            KILN_CO_RETURN_IF_ERROR(co_await TryTogether(batches[i], context));
          for (const int index : batches[i]) {
            v1::CompileResult& part = parts_[index];
            // One time-out is enough. The part is left out, and nothing is
            // joined.
            if (is_hopeless) part.set_outcome(v1::OUTCOME_SUCCEEDED);
            if (!Succeeded(part)) {
              KILN_CO_ASSIGN_OR_RETURN(part,
                                       co_await CompileAlone(index, context));
            }
            if (part.outcome() == v1::OUTCOME_LIMIT_EXCEEDED)
              is_hopeless = true;
            // Its code takes its place.
            std::string().swap(*plan_.mutable_parts(index));
          }
          co_return absl::OkStatus();
        });
  }

  // Adds the parts' kernels, artifacts and warnings to `result`, which has
  // those about the input.
  void Collect(v1::CompileResult& result) {
    absl::flat_hash_map<std::string, v1::Kernel*> kernels;
    for (v1::CompileResult& part : parts_) {
      AddTimings(part, result);
      result.mutable_diagnostics()->MergeFrom(part.diagnostics());
      for (v1::Kernel& kernel : *part.mutable_kernels())
        kernels[kernel.name()] = &kernel;
      for (v1::Artifact& artifact : *part.mutable_artifacts()) {
        if (is_apart_ && !part.kernels().empty())
          artifact.set_kernel(part.kernels(0).name());
        *result.add_artifacts() = std::move(artifact);
      }
    }
    for (const std::string& name : plan_.kernels()) {
      if (const auto found = kernels.find(name); found != kernels.end())
        *result.add_kernels() = *found->second;
    }
    result.set_parts(parts_.size());
    result.set_compiled_parts(
        std::ranges::count(parts_, v1::CACHE_OUTCOME_UNSPECIFIED,
                           &v1::CompileResult::cache_outcome));
    if (result.compiled_parts() < result.parts())
      result.set_cache_outcome(v1::CACHE_OUTCOME_PARTIAL);
  }

  // Puts one binary in place of the parts' code.
  Task<Result> Join(v1::CompileResult result) {
    Work work = NewWork(/*with_modules=*/false);
    worker::v1::JoinJob& job = *work.order.mutable_join();
    *job.mutable_goal() = goal_;
    for (v1::Artifact& part : *result.mutable_artifacts())
      job.add_code(std::move(*part.mutable_data()));
    job.mutable_kernels()->Swap(result.mutable_kernels());
    KILN_CO_ASSIGN_OR_RETURN(v1::CompileResult joined,
                             co_await RunJob(work, context_));
    if (!Succeeded(joined)) co_return joined;
    result.mutable_artifacts()->Swap(joined.mutable_artifacts());
    result.mutable_kernels()->Swap(joined.mutable_kernels());
    result.mutable_diagnostics()->MergeFrom(joined.diagnostics());
    AddTimings(joined, result);
    co_return result;
  }

  // Gives the warnings their positions.
  Task<Result> Locate(v1::CompileResult result) {
    Work work = NewWork(/*with_modules=*/true);
    worker::v1::LocateJob& job = *work.order.mutable_locate();
    job.mutable_warnings()->Swap(result.mutable_diagnostics());
    job.mutable_positions()->swap(*plan_.mutable_positions());
    KILN_CO_ASSIGN_OR_RETURN(Answer answer,
                             co_await site_.runner.Run(work, context_));
    if (answer.has_failure()) co_return ResultOf(std::move(answer));
    result.mutable_diagnostics()->Swap(
        answer.mutable_locate()->mutable_warnings());
    co_return result;
  }

  // The whole module gives all errors at once, and with their positions. It may
  // even compile, if inline assembly names a symbol that the cut could not see.
  Task<Result> Explain(v1::CompileResult failed) {
    // Other failures may come by chance, and the bytes must not depend on that.
    if (failed.outcome() != v1::OUTCOME_INVALID_INPUT &&
        failed.outcome() != v1::OUTCOME_INVALID_OPTIONS)
      co_return failed;
    Work work = NewWork(/*with_modules=*/true);
    *work.order.mutable_explain()->mutable_goal() = goal_;
    Result whole = co_await RunJob(work, context_);
    co_return is_apart_&& whole.ok() && Succeeded(*whole) ? failed : whole;
  }

  const BuildSite& site_;
  const CallContext& context_;
  const bool is_apart_;
  worker::v1::Goal goal_;
  worker::v1::Plan plan_;
  std::vector<v1::CompileResult> parts_;
};

}  // namespace

Task<Result> Build(const BuildSite& site, absl::string_view architecture,
                   const CallContext& context) {
  Result result = co_await Builder(site, architecture, context).Run();
  if (result.ok() && result->cache_outcome() != v1::CACHE_OUTCOME_PARTIAL) {
    result->set_cache_outcome(v1::CACHE_OUTCOME_MISS);
  }
  co_return result;
}

}  // namespace kiln
