#ifndef KILN_SERVICES_BASE_DIGEST_H_
#define KILN_SERVICES_BASE_DIGEST_H_

#include <array>
#include <cstdint>

#include "absl/strings/cord.h"
#include "absl/strings/string_view.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

using Sha256 = std::array<char, 32>;

Sha256 HashOf(absl::string_view data);

v1::Digest DigestOf(const absl::Cord& content);

inline absl::string_view BytesOf(const Sha256& hash) {
  return {hash.data(), hash.size()};
}

// Of the module's content, in whichever way it has that.
v1::Digest DigestOf(const v1::Module& module);

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_DIGEST_H_
