#ifndef KILN_SERVICES_SERVER_REQUEST_LOG_H_
#define KILN_SERVICES_SERVER_REQUEST_LOG_H_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "services/server/request_record.h"

namespace kiln {

// Writes a line of JSON for each request. A thread of its own does so, and when
// the reader falls behind it drops lines rather than hold requests up.
//
// Thread-safe.
class RequestLog {
 public:
  // Appends to `path`; "-" is standard error.
  static absl::StatusOr<std::unique_ptr<RequestLog>> Open(
      const std::string& path);

  // Waits for the last lines, but not for long.
  ~RequestLog();

  void Write(const RequestRecord& record);

  // After the file has been rotated. If that fails, the old one stays in use.
  void Reopen();

  uint64_t dropped_lines() const;

 private:
  struct Buffer;

  explicit RequestLog(std::shared_ptr<Buffer> buffer)
      : buffer_(std::move(buffer)) {}

  // Shared with the thread, which may be stuck in a write for ever.
  const std::shared_ptr<Buffer> buffer_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_REQUEST_LOG_H_
