#ifndef KILN_SERVICES_CLI_EXCERPT_H_
#define KILN_SERVICES_CLI_EXCERPT_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "kiln/v1/diagnostic.pb.h"

namespace kiln {

// The line `number`, and below it a caret at the byte `column`, as clang shows
// them. Both count from 1. Of a long line, only what is near the caret.
std::string FormatExcerpt(absl::string_view line, uint32_t number,
                          uint32_t column);

// The same from the file. Empty if that has no such line, or there is no
// column.
std::string ReadExcerpt(const v1::SourcePosition& position);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_EXCERPT_H_
