#include "services/coordinator/build.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "services/base/parallel.h"
#include "services/coordinator/module_names.h"

namespace kiln {
namespace {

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
  Builder(const v1::CompileRequest& request, absl::string_view architecture,
          Backend& backend, Cache& cache, const CacheKeys* keys,
          const CallContext& context)
      : backend_(backend),
        cache_(cache),
        keys_(keys),
        context_(context),
        is_apart_(request.options().split() == v1::SPLIT_BINARY_PER_KERNEL) {
    *job_.mutable_request() = request;
    HideModuleNames(*job_.mutable_request());
    job_.set_architecture(std::string(architecture));
  }

  Result Run() {
    absl::StatusOr<worker::v1::JobResult> first = backend_.Run(job_, context_);
    if (!first.ok()) return first.status();
    v1::CompileResult& result = *first->mutable_result();
    plan_ = std::move(*first->mutable_plan());
    if (plan_.parts().empty()) return std::move(result);

    if (absl::Status status = CompileParts(); !status.ok()) return status;
    const auto failed = std::ranges::find_if_not(parts_, Succeeded);
    Result joined =
        failed != parts_.end() ? std::move(*failed) : Join(std::move(result));
    if (!joined.ok() || Succeeded(*joined)) return joined;
    return Explain(*std::move(joined));
  }

 private:
  Result RunJob(const worker::v1::Job& job, const CallContext& context) {
    absl::StatusOr<worker::v1::JobResult> answer = backend_.Run(job, context);
    if (!answer.ok()) return answer.status();
    return std::move(*answer->mutable_result());
  }

  Result CompilePart(std::string text, const CallContext& context) {
    const auto compile = [&](const CallContext& shared) {
      worker::v1::Job job;
      job.set_task(worker::v1::TASK_PART);
      job.set_architecture(job_.architecture());
      job.mutable_request()->mutable_module()->set_data(std::move(text));
      *job.mutable_request()->mutable_options() = job_.request().options();
      *job.mutable_request()->mutable_outputs() = job_.request().outputs();
      return RunJob(job, shared);
    };
    if (keys_ == nullptr) return compile(context);
    return cache_.GetOrCompile(keys_->OfPart(text, job_.architecture()),
                               context, compile);
  }

  // The largest first, so that the workers finish together. After a part has
  // failed the others are still compiled: the next attempt will want them.
  absl::Status CompileParts() {
    std::vector<int> order(plan_.parts_size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(),
                      [&](int i) { return plan_.parts(i).size(); });
    parts_.resize(order.size());
    std::atomic<bool> is_hopeless = false;
    return ParallelTry(
        order.size(), backend_.parallelism(), context_,
        [&](size_t i, const CallContext& context) {
          v1::CompileResult& part = parts_[order[i]];
          // One time-out is enough. The part is left out, and nothing is
          // joined.
          part.set_outcome(v1::OUTCOME_SUCCEEDED);
          if (is_hopeless) return absl::OkStatus();
          Result result =
              CompilePart(std::move(*plan_.mutable_parts(order[i])), context);
          if (!result.ok()) return result.status();
          part = *std::move(result);
          if (part.outcome() == v1::OUTCOME_LIMIT_EXCEEDED) is_hopeless = true;
          return absl::OkStatus();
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

  Result Join(v1::CompileResult result) {
    Collect(result);
    if (is_apart_ && result.diagnostics().empty()) return result;

    v1::CompileResult& sent = *job_.mutable_parts();
    const auto swap_code = [&](v1::CompileResult& other) {
      result.mutable_diagnostics()->Swap(other.mutable_diagnostics());
      if (is_apart_) return;
      result.mutable_artifacts()->Swap(other.mutable_artifacts());
      result.mutable_kernels()->Swap(other.mutable_kernels());
    };
    swap_code(sent);
    job_.set_task(worker::v1::TASK_JOIN);
    job_.mutable_positions()->swap(*plan_.mutable_positions());
    Result joined = RunJob(job_, context_);
    job_.clear_parts();
    if (!joined.ok() || !Succeeded(*joined)) return joined;
    swap_code(*joined);
    AddTimings(*joined, result);
    return result;
  }

  // The whole module gives all errors at once, and with their positions. It may
  // even compile, if inline assembly names a symbol that the cut could not see.
  Result Explain(v1::CompileResult failed) {
    // Other failures may come by chance, and the bytes must not depend on that.
    if (failed.outcome() != v1::OUTCOME_INVALID_INPUT &&
        failed.outcome() != v1::OUTCOME_INVALID_OPTIONS)
      return failed;
    job_.set_task(worker::v1::TASK_WHOLE);
    Result whole = RunJob(job_, context_);
    return is_apart_ && whole.ok() && Succeeded(*whole) ? failed : whole;
  }

  Backend& backend_;
  Cache& cache_;
  const CacheKeys* const keys_;
  const CallContext& context_;
  const bool is_apart_;
  worker::v1::Job job_;
  worker::v1::Plan plan_;
  std::vector<v1::CompileResult> parts_;
};

}  // namespace

absl::StatusOr<v1::CompileResult> Build(const v1::CompileRequest& request,
                                        absl::string_view architecture,
                                        Backend& backend, Cache& cache,
                                        const CacheKeys* keys,
                                        const CallContext& context) {
  Result result =
      Builder(request, architecture, backend, cache, keys, context).Run();
  if (result.ok() && result->cache_outcome() != v1::CACHE_OUTCOME_PARTIAL) {
    result->set_cache_outcome(v1::CACHE_OUTCOME_MISS);
  }
  return result;
}

}  // namespace kiln
