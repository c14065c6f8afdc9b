#include "services/server/metrics.h"

#include <exception>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "prometheus/counter.h"
#include "prometheus/exposer.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"
#include "services/base/constants.h"
#include "services/base/enum_names.h"
#include "services/base/text.h"

namespace kiln {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Histogram;

template <typename Builder>
auto& Declare(Builder builder, const char* name, const char* help,
              prometheus::Registry& registry) {
  return builder.Name(name).Help(help).Register(registry);
}

void Observe(Family<Histogram>& family, const prometheus::Labels& labels,
             double seconds) {
  static const auto& buckets = *new Histogram::BucketBoundaries{
      0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300};
  family.Add(labels, buckets).Observe(seconds);
}

// What the pool and the cache count themselves, read at each scrape.
class State final : public prometheus::Collectable {
 public:
  State(const Coordinator& coordinator, const RequestLog* log)
      : coordinator_(coordinator), log_(log) {}

  std::vector<prometheus::MetricFamily> Collect() const override {
    prometheus::Registry now;
    const auto count = [&](const char* name, const char* help, uint64_t value,
                           const prometheus::Labels& labels = {}) {
      Declare(prometheus::BuildCounter(), name, help, now)
          .Add(labels)
          .Increment(static_cast<double>(value));
    };
    const auto gauge = [&](const char* name, const char* help, uint64_t value,
                           const prometheus::Labels& labels = {}) {
      Declare(prometheus::BuildGauge(), name, help, now)
          .Add(labels)
          .Set(static_cast<double>(value));
    };
    const v1::GetStatusResponse status =
        coordinator_.Status(/*count_entries=*/false);
    const v1::WorkerStatus& workers = status.workers();
    gauge("kiln_workers", "Jobs that can run at once", workers.limit());
    gauge("kiln_workers_busy", "Jobs that are running", workers.busy());
    gauge("kiln_queued_jobs", "Jobs that wait for a worker",
          workers.queued_jobs());
    count("kiln_jobs_total", "Jobs handed to a worker", workers.jobs());
    count("kiln_worker_restarts_total",
          "Workers that crashed, were stopped or grew too large",
          workers.restarts());
    for (const v1::CacheTier& tier : status.cache()) {
      const prometheus::Labels labels = {{"tier", tier.name()}};
      count("kiln_cache_hits_total", "Results and parts found", tier.hits(),
            labels);
      count("kiln_cache_errors_total",
            "Failed reads and writes, and damaged entries", tier.errors(),
            labels);
      if (tier.has_size_bytes())
        gauge("kiln_cache_size_bytes", "Of all entries", tier.size_bytes(),
              labels);
    }
    if (log_ != nullptr)
      count("kiln_log_dropped_lines_total",
            "Lines that could not be written in time", log_->dropped_lines());
    return now.Collect();
  }

 private:
  const Coordinator& coordinator_;
  const RequestLog* const log_;
};

class PrometheusMetrics final : public Metrics {
 public:
  PrometheusMetrics(Address address, const Coordinator& coordinator,
                    const RequestLog* log)
      : address_(std::move(address)),
        state_(std::make_shared<State>(coordinator, log)),
        exposer_(address_.ToString()) {
    address_.port = exposer_.GetListeningPorts().at(0);
    exposer_.RegisterCollectable(registry_);
    exposer_.RegisterCollectable(state_);
  }

  void Count(const RequestRecord& record) override {
    const auto with = [&](prometheus::Labels labels) {
      if (!record.tenant.empty()) labels["tenant"] = Printable(record.tenant);
      return labels;
    };
    const std::string rpc(record.rpc);
    requests_
        .Add(with({{"rpc", rpc},
                   {"code", absl::StatusCodeToString(record.status.code())}}))
        .Increment();
    Observe(request_seconds_, with({{"rpc", rpc}}), record.time.count());
    if (record.response == nullptr) return;
    for (const v1::CompileResult& result : record.response->results()) {
      results_
          .Add(with({{"outcome", NameOf(result.outcome())},
                     {"cache", NameOf(result.cache_outcome())}}))
          .Increment();
      if (result.cache_outcome() == v1::CACHE_OUTCOME_MISS ||
          result.cache_outcome() == v1::CACHE_OUTCOME_PARTIAL) {
        CountWork(result, with({}));
      }
    }
  }

  std::string address() const override { return address_.ToString(); }

 private:
  void CountWork(const v1::CompileResult& result,
                 const prometheus::Labels& tenant) {
    double queued = 0;
    for (const v1::StageTiming& timing : result.timings()) {
      const double seconds =
          static_cast<double>(timing.wall_microseconds()) / 1e6;
      if (timing.stage() == kQueueStage) {
        queued = seconds;
      } else {
        Observe(stage_seconds_, {{"stage", timing.stage()}}, seconds);
      }
    }
    Observe(queue_seconds_, tenant, queued);
  }

  Address address_;
  const std::shared_ptr<prometheus::Registry> registry_ =
      std::make_shared<prometheus::Registry>();
  Family<Counter>& requests_ =
      Declare(prometheus::BuildCounter(), "kiln_requests_total",
              "Requests by their gRPC status", *registry_);
  Family<Counter>& results_ =
      Declare(prometheus::BuildCounter(), "kiln_results_total",
              "Results, one for each module and architecture", *registry_);
  Family<Histogram>& request_seconds_ =
      Declare(prometheus::BuildHistogram(), "kiln_request_seconds",
              "From a request's arrival to its answer", *registry_);
  Family<Histogram>& stage_seconds_ =
      Declare(prometheus::BuildHistogram(), "kiln_stage_seconds",
              "Of each stage of a compile, summed over its parts", *registry_);
  Family<Histogram>& queue_seconds_ =
      Declare(prometheus::BuildHistogram(), "kiln_queue_seconds",
              "That a compile's jobs waited for a worker", *registry_);
  const std::shared_ptr<State> state_;
  // Last, so that no scrape outlives the rest.
  prometheus::Exposer exposer_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Metrics>> Metrics::Start(
    const Address& address, const Coordinator& coordinator,
    const RequestLog* log) {
  if (address.unix_path)
    return absl::InvalidArgumentError("--metrics-listen takes HOST:PORT");
  try {
    return std::make_unique<PrometheusMetrics>(address, coordinator, log);
  } catch (const std::exception&) {
    return absl::UnavailableError(absl::StrCat("cannot serve metrics on ",
                                               address.ToString(),
                                               ": is the port in use?"));
  }
}

}  // namespace kiln
