#include "services/base/digest.h"

// OpenSSL's newer interface takes milliseconds to set itself up, which is as
// long as a command that hits the cache takes in all.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <string>

#include "services/base/wire.h"

namespace kiln {

namespace {

template <typename Pieces>
Sha256 HashOfAll(const Pieces& pieces) {
  SHA256_CTX state;
  SHA256_Init(&state);
  for (const absl::string_view piece : pieces)
    SHA256_Update(&state, piece.data(), piece.size());
  Sha256 hash;
  SHA256_Final(reinterpret_cast<unsigned char*>(hash.data()), &state);
  return hash;
}

}  // namespace

Sha256 HashOf(absl::string_view data) { return HashOfAll(std::array{data}); }

v1::Digest DigestOf(const absl::Cord& content) {
  v1::Digest digest;
  digest.set_algorithm(v1::DIGEST_ALGORITHM_SHA256);
  digest.set_hash(std::string(BytesOf(HashOfAll(content.Chunks()))));
  digest.set_size_bytes(content.size());
  return digest;
}

v1::Digest DigestOf(const v1::Module& module) {
  if (module.has_digest()) return module.digest();
  return DigestOf(module.has_kiln_ir()
                      ? CordOf(module.kiln_ir().SerializeAsString())
                      : absl::MakeCordFromExternal(module.data(), [] {}));
}

}  // namespace kiln
