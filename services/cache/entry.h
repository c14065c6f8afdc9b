// How a value is kept outside the process:
//
//   "KILN", the format's version (1) as 4 bytes, little-endian,
//   the key, the SHA-256 of the value, the value

#ifndef KILN_SERVICES_CACHE_ENTRY_H_
#define KILN_SERVICES_CACHE_ENTRY_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "services/cache/store.h"

namespace kiln {

std::string EncodeEntry(const CacheKey& key, absl::string_view value);

// The value in `entry`. Nothing if it is damaged, or of another key or version.
std::optional<absl::string_view> DecodeEntry(const CacheKey& key,
                                             absl::string_view entry);

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_ENTRY_H_
