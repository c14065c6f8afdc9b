#ifndef KILN_SERVICES_SERVER_REQUEST_RECORD_H_
#define KILN_SERVICES_SERVER_REQUEST_RECORD_H_

#include <chrono>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

// One request that has been answered, for the log and the metrics.
struct RequestRecord {
  absl::string_view id;
  absl::string_view rpc;
  absl::string_view peer;
  absl::string_view tenant;
  absl::Status status;
  std::chrono::duration<double> time;
  // Null unless it is a compile, and unless that has a response.
  const v1::CompileRequest* request = nullptr;
  const v1::CompileResponse* response = nullptr;
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_REQUEST_RECORD_H_
