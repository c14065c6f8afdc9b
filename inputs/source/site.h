// Between the worker and the library that holds clang.

#ifndef KILN_INPUTS_SOURCE_SITE_H_
#define KILN_INPUTS_SOURCE_SITE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kiln/worker/v1/frontend.pb.h"

namespace kiln::source {

using worker::v1::FrontendJob;
using worker::v1::Translation;

// Where one job runs: all files that it can read, besides those that are built
// in, and a memory that outlasts it.
class Site {
 public:
  struct Entry {
    bool is_folder = false;
    uint64_t size = 0;
    // Equal for two names of one file.
    std::pair<uint64_t, uint64_t> identity;
    int64_t modified = 0;
  };
  using Value = std::shared_ptr<const std::string>;

  virtual ~Site() = default;

  virtual std::optional<Entry> Look(const std::string& path) = 0;
  virtual std::optional<std::string> Read(const std::string& path) = 0;
  virtual std::vector<std::string> List(const std::string& folder) = 0;

  // Whether a path has been found in two different states.
  virtual bool HasChanged() const = 0;

  // The site lists what the three methods above find. This starts a new list.
  virtual void StartList() = 0;

  // Keeps `value`, with the list as it is now.
  virtual void Remember(const std::string& key, Value value) = 0;

  // The latest value whose list still holds, or null. That list is added to the
  // current one.
  virtual Value Recall(const std::string& key) = 0;

  // Of a value that is worth remembering. 0 if the site has no memory.
  virtual uint64_t most_bytes() const = 0;

  // For the timings. `name` is a literal.
  virtual void BeginStage(std::string_view name) = 0;
};

using EntryPoint = void(const FrontendJob& job, Site& site,
                        Translation& translation);

inline constexpr char kFormat[] = "source code";
inline constexpr char kLibrary[] = "libkiln_source.so";
inline constexpr char kEntryPoint[] = "KilnTranslate";

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_SITE_H_
