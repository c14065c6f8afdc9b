#ifndef KILN_SERVICES_BASE_ADDRESS_H_
#define KILN_SERVICES_BASE_ADDRESS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kiln {

// Where a server listens: HOST[:PORT], [IPV6][:PORT] or unix:PATH.
struct Address {
  // INVALID_ARGUMENT if `text` has none of these forms.
  static absl::StatusOr<Address> Parse(absl::string_view text);

  // In a form that Parse and gRPC both read.
  std::string ToString() const;

  // Whether only this machine can be at the other end.
  bool IsLocal() const;

  // If set, the other fields are unused.
  std::optional<std::string> unix_path;

  std::string host;  // Without brackets.
  int port = 0;
};

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_ADDRESS_H_
