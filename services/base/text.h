// Makes text from a module, a file name or a command line safe to pass on.

#ifndef KILN_SERVICES_BASE_TEXT_H_
#define KILN_SERVICES_BASE_TEXT_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kiln {

// Writes each byte that is not part of valid UTF-8 as \xNN. Protobuf refuses to
// parse a message with such a byte in a string field.
std::string ValidUtf8(absl::string_view text);

// Like ValidUtf8, but also escapes control characters other than the tab, so
// that the text stays on one line, reads in the order of its bytes, and cannot
// command a terminal.
std::string Printable(absl::string_view text);

// What an errno value means. Unlike strerror, it is thread-safe.
std::string ErrnoText(int error);

// As in "512 B" or "1.5 MiB".
std::string FormatBytes(uint64_t bytes);

// Reads a size such as "500M" or "1.5GiB". The error starts with `source`, the
// flag or variable that `text` came from.
absl::StatusOr<uint64_t> ParseBytes(absl::string_view source,
                                    absl::string_view text);

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_TEXT_H_
