#ifndef KILN_SERVICES_CLI_C_HEADER_H_
#define KILN_SERVICES_CLI_C_HEADER_H_

#include <string>

#include "absl/strings/string_view.h"

namespace kiln {

// `text` with what C does not allow in a name replaced.
std::string CIdentifier(absl::string_view text);

// A header for C11 and C++11 that defines the array `symbol`, and its size as
// `symbol`_size. A NUL follows the data, so that text can be loaded as it is.
std::string CHeader(absl::string_view symbol, absl::string_view data,
                    size_t alignment);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_C_HEADER_H_
