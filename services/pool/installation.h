#ifndef KILN_SERVICES_POOL_INSTALLATION_H_
#define KILN_SERVICES_POOL_INSTALLATION_H_

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "services/base/digest.h"

namespace kiln {

// The files that a worker reads, as they were at one moment, without their
// contents. Thread-safe.
class Installation {
 public:
  // `command` starts the worker.
  explicit Installation(const std::vector<std::string>& command);

  // False once any of them is written, replaced, added or removed.
  bool IsUnchanged() const;

  // Of the command and of all that IsUnchanged looks at.
  Sha256 Hash() const;

 private:
  using Stamp = std::array<uint64_t, 5>;

  // Returns whether it is a folder.
  static bool ReadStamp(const std::string& path, Stamp& stamp);
  void Add(const std::filesystem::path& path, int depth = 0);

  const std::vector<std::string> command_;
  std::vector<std::pair<std::string, Stamp>> files_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_POOL_INSTALLATION_H_
