#ifndef KILN_SERVICES_FRONTEND_MAKE_RULE_H_
#define KILN_SERVICES_FRONTEND_MAKE_RULE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace kiln {

using Paths = std::vector<std::string>;

// Writes `name` for the relative `folder`, if `path` lies in it.
// An empty `folder` is the current one.
std::string RenameFolder(std::string path, const std::filesystem::path& folder,
                         const std::filesystem::path& name);

// For GNU Make. Ninja and CMake read it alike, or else rebuild too often.
// INVALID_ARGUMENT for a path that Make has no way to spell.
absl::StatusOr<std::string> FormatRule(const Paths& targets,
                                       Paths prerequisites,
                                       bool escapes_targets = true);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_MAKE_RULE_H_
