#ifndef KILN_SERVICES_BASE_IO_H_
#define KILN_SERVICES_BASE_IO_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace kiln {

// An error's message is the cause alone.
absl::Status WriteAll(int fd, absl::string_view data);

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_IO_H_
