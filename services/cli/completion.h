// What the shells' completion scripts ask of `kiln __complete WORD...`.

#ifndef KILN_SERVICES_CLI_COMPLETION_H_
#define KILN_SERVICES_CLI_COMPLETION_H_

#include <string>

#include "absl/types/span.h"

namespace kiln {

// What may stand for the last of `words`, a line for each. Empty where a file
// is expected.
std::string Complete(absl::Span<const char* const> words);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_COMPLETION_H_
