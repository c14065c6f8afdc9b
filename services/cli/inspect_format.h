#ifndef KILN_SERVICES_CLI_INSPECT_FORMAT_H_
#define KILN_SERVICES_CLI_INSPECT_FORMAT_H_

#include <string>

#include "absl/strings/string_view.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

enum class Bars { kNone, kAscii, kUnicode };

// A line for each image of the file `name`, and below it a table of its
// kernels. Control characters are escaped.
std::string FormatInspection(absl::string_view name,
                             const v1::InspectResponse& response, Bars bars);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_INSPECT_FORMAT_H_
