// Reads certificates, keys and tokens. A failure is INVALID_ARGUMENT, and names
// the file but nothing in it.

#ifndef KILN_SERVICES_BASE_SECRETS_H_
#define KILN_SERVICES_BASE_SECRETS_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kiln {

// A small text file, without a byte order mark, and with LF at its lines' ends.
absl::StatusOr<std::string> ReadSettingsFile(const std::string& path);

// In PEM.
absl::StatusOr<std::string> ReadCertificates(const std::string& path);

struct Identity {
  std::string certificates;
  std::string key;
};

// Checks that the two belong together and have not expired, which gRPC would
// only hint at.
absl::StatusOr<Identity> ReadIdentity(const std::string& certificate_path,
                                      const std::string& key_path);

// Whether `word` can travel in a header.
bool IsToken(absl::string_view word);

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_SECRETS_H_
