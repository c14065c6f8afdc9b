#include "services/cli/status_format.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "services/base/text.h"

namespace kiln {
namespace {

std::string Line(absl::string_view label, absl::string_view text) {
  return absl::StrFormat("%-14s %s\n", Printable(label), Printable(text));
}

}  // namespace

std::string FormatCache(const v1::GetStatusResponse& status, bool is_server) {
  std::string text;
  for (const v1::CacheTier& tier : status.cache()) {
    if (!is_server && tier.location().empty()) continue;
    std::string line = tier.location();
    const auto add = [&](const auto&... words) {
      absl::StrAppend(&line, line.empty() ? "" : ", ", words...);
    };
    if (tier.has_entries())
      add(tier.entries(), tier.entries() == 1 ? " entry" : " entries");
    if (tier.has_size_bytes())
      add(FormatBytes(tier.size_bytes()), " of ",
          FormatBytes(tier.limit_bytes()));
    if (is_server) add(tier.hits(), " hits, ", tier.errors(), " errors");
    text += Line(tier.name() + " cache", line);
  }
  if (!text.empty()) return text;
  return Line("cache",
              is_server ? "off" : "no folder: set KILN_CACHE_DIR or HOME");
}

std::string FormatServer(const v1::GetStatusResponse& status,
                         const std::string& server) {
  return Line(
      "server",
      server.empty()
          ? "none: each command starts its own workers"
          : absl::StrCat(server, ", up for ",
                         absl::FormatDuration(absl::Seconds(
                             std::max<uint64_t>(status.uptime_seconds(), 1)))));
}

std::string FormatStatus(const v1::GetStatusResponse& status,
                         const std::string& server) {
  std::string text = FormatServer(status, server);
  text += Line("version", status.version());
  text += Line("fingerprint", status.toolchain().fingerprint());
  if (!server.empty()) {
    const v1::WorkerStatus& workers = status.workers();
    text += Line("workers",
                 absl::StrCat(workers.busy(), " of ", workers.limit(),
                              " busy, ", workers.restarts(), " restarts"));
    text += Line("jobs", absl::StrCat(workers.jobs(), " run, ",
                                      workers.queued_jobs(), " queued"));
    text += Line(
        "sandbox",
        workers.missing_sandbox().empty()
            ? "on"
            : "lacks " + absl::StrJoin(workers.missing_sandbox(), " and "));
    const v1::ResultCounts& results = status.results();
    text += Line("results",
                 absl::StrCat(results.hits(), " hits, ", results.joined(),
                              " joined, ", results.partial(), " partial, ",
                              results.misses(), " misses"));
  }
  return text + FormatCache(status, !server.empty());
}

std::string FormatLaunches(const LaunchCounts& counts) {
  std::string text, line;
  for (size_t i = 0; i < counts.size(); ++i) {
    absl::StrAppend(&line, line.empty() ? "" : ", ", counts[i].times, " ",
                    counts[i].label);
    if (i + 1 == counts.size() || counts[i + 1].group != counts[i].group)
      text += Line(counts[i].group, std::exchange(line, ""));
  }
  return text;
}

std::string WithLaunches(std::string json, const LaunchCounts& counts) {
  if (counts.empty()) return json;
  const auto member = [](std::string* text, const auto& count) {
    absl::StrAppend(text, "\"", count.key, "\":", count.times);
  };
  return json.insert(
      json.rfind('}'),
      absl::StrCat(",\"launch\":{", absl::StrJoin(counts, ",", member), "}"));
}

}  // namespace kiln
