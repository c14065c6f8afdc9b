#include "services/base/io.h"

#include <unistd.h>

#include <cerrno>

#include "services/base/text.h"

namespace kiln {

absl::Status WriteAll(int fd, absl::string_view data) {
  while (!data.empty()) {
    const ssize_t written =
        TEMP_FAILURE_RETRY(write(fd, data.data(), data.size()));
    if (written < 0) return absl::UnknownError(ErrnoText(errno));
    data.remove_prefix(written);
  }
  return absl::OkStatus();
}

}  // namespace kiln
