#include "services/base/digest.h"

// OpenSSL's newer interface takes milliseconds to set itself up, which is as
// long as a command that hits the cache takes in all.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <string>

namespace kiln {

Sha256 HashOf(absl::string_view data) {
  SHA256_CTX state;
  SHA256_Init(&state);
  SHA256_Update(&state, data.data(), data.size());
  Sha256 hash;
  SHA256_Final(reinterpret_cast<unsigned char*>(hash.data()), &state);
  return hash;
}

v1::Digest DigestOf(const v1::Module& module) {
  if (module.has_digest()) return module.digest();
  const std::string serialized = module.kiln_ir().SerializeAsString();
  const std::string& data = module.has_kiln_ir() ? serialized : module.data();
  v1::Digest digest;
  digest.set_algorithm(v1::DIGEST_ALGORITHM_SHA256);
  digest.set_hash(std::string(BytesOf(HashOf(data))));
  digest.set_size_bytes(data.size());
  return digest;
}

}  // namespace kiln
