#ifndef KILN_SERVICES_LAUNCH_RECORDS_H_
#define KILN_SERVICES_LAUNCH_RECORDS_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "services/steps/tool.h"

namespace kiln::launch {

enum class Event {
  kHit,
  kBuilt,
  kTied,
  kCachedStep,
  kRemoteStep,
  kLocalStep,
  kNotOffered,
  kServerLost,
  kNoCompile,
  kUnknownFlag,
  kUnknownPlan,
  kErrors,
  kTrouble,
};

// Why a call that has failed so is left to the compiler.
Event EventOf(const absl::Status& failure);

// What kiln-launch has done, for `kiln cache stats` and `kiln doctor`. Any
// number of processes may share the folder. Thread-safe.
class Records {
 public:
  struct Count {
    const char* key;    // For programs.
    const char* group;  // These two are for people.
    const char* label;
    uint64_t times;
  };

  // Keeps nothing if the cache has no folder.
  explicit Records(const std::filesystem::path& cache_folder);

  // With KILN_LAUNCH_VERBOSE=1, also prints it with the `detail`.
  void Add(Event event, absl::string_view detail) const;

  // Those above 0, in the order of Event.
  std::vector<Count> Counts() const;

  // The tools that a server has not offered, each with one program.
  void AddRefused(const Tool& tool) const;
  std::vector<Tool> Refused() const;

  void Clear() const;

 private:
  const std::filesystem::path folder_;
};

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_RECORDS_H_
