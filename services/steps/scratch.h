#ifndef KILN_SERVICES_STEPS_SCRATCH_H_
#define KILN_SERVICES_STEPS_SCRATCH_H_

#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kiln::launch {

// A new private folder in $TMPDIR, which is removed with this. Its path needs
// no quoting anywhere.
class Scratch {
 public:
  // UNAVAILABLE on failure.
  static absl::StatusOr<Scratch> Create();

  Scratch(Scratch&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~Scratch();

  const std::string& path() const { return path_; }

  absl::Status Write(const std::string& name, absl::string_view content) const;

  // Nothing unless it is a plain file within the limit.
  std::optional<std::string> Read(const std::string& name,
                                  size_t most_bytes = 1 << 30) const;

 private:
  explicit Scratch(std::string path) : path_(std::move(path)) {}

  std::string path_;
};

// Whether it is absolute, and has no character that a shell, Make or a C string
// would have to escape.
bool IsPlainPath(absl::string_view path);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_STEPS_SCRATCH_H_
