// Reads inputs and writes outputs. The path "-" is standard input or output. An
// error's message is the cause alone, without the path.

#ifndef KILN_SERVICES_CLI_FILES_H_
#define KILN_SERVICES_CLI_FILES_H_

#include <sys/types.h>

#include <compare>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kiln {

// Equal for two paths to one file.
struct FileId {
  dev_t device;
  ino_t inode;
  auto operator<=>(const FileId&) const = default;
};

// Nothing unless the input at `path` is a regular file.
std::optional<FileId> IdentifyInput(const std::string& path);

// Fails for more bytes than a request may have.
absl::StatusOr<std::string> ReadInput(const std::string& path);

// A regular file, or the one that a link leads to, is replaced whole or not at
// all. A device or a pipe is written in place.
absl::Status WriteOutput(const std::string& path, absl::string_view data);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_FILES_H_
