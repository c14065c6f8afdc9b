#include "services/frontend/run_memory.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"

namespace kiln {
namespace {

using local::v1::Run;
using local::v1::Runs;

// As for a few branches that differ in their headers.
constexpr int kMostRuns = 4;

CacheKey KeyOfRuns(absl::string_view key) {
  return HashOf(absl::StrCat("runs ", key));
}

Runs RunsOf(Store& store, absl::string_view key) {
  const Store::Value value = store.Get(KeyOfRuns(key));
  Runs runs;
  if (value != nullptr && !runs.ParseFromString(*value)) runs.Clear();
  return runs;
}

bool HaveSameFiles(const Run& a, const Run& b) {
  return std::ranges::equal(
      a.sightings(), b.sightings(), [](const auto& one, const auto& other) {
        return one.path() == other.path() && one.hash() == other.hash() &&
               one.first() == other.first();
      });
}

}  // namespace

void RememberRun(Store& store, absl::string_view key, Sightings sightings,
                 Store::Value value) {
  Runs runs;
  Run& run = *runs.add_runs();
  run.mutable_sightings()->Swap(&sightings);
  run.set_key(absl::StrCat("made ", BytesOf(HashOf(*value))));
  store.Put(HashOf(run.key()), std::move(value));
  Runs older = RunsOf(store, key);
  for (Run& each : *older.mutable_runs()) {
    if (runs.runs_size() < kMostRuns && !HaveSameFiles(each, run))
      runs.add_runs()->Swap(&each);
  }
  store.Put(KeyOfRuns(key),
            std::make_shared<const std::string>(runs.SerializeAsString()));
}

Store::Value RecallRun(Store& store, absl::string_view key,
                       absl::FunctionRef<bool(Sightings&)> holds) {
  Runs runs = RunsOf(store, key);
  for (Run& run : *runs.mutable_runs()) {
    if (!holds(*run.mutable_sightings())) continue;
    if (Store::Value value = store.Get(HashOf(run.key()))) return value;
  }
  return nullptr;
}

}  // namespace kiln
