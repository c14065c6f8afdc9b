#ifndef KILN_SERVICES_SERVER_ACCESS_H_
#define KILN_SERVICES_SERVER_ACCESS_H_

#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "services/base/digest.h"

namespace grpc {
class ServerContext;
class ServerCredentials;
}  // namespace grpc

namespace kiln {

// Paths of files, or empty.
struct AccessOptions {
  bool authenticates() const {
    return !tls_client_ca.empty() || !tokens.empty();
  }

  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  // A line for each token: TOKEN, or TENANT TOKEN.
  std::string tokens;
};

// Who may call the server, and as which tenant. Thread-safe.
class Access {
 public:
  // INVALID_ARGUMENT if a file cannot be read, or does not hold what it should.
  static absl::StatusOr<Access> Load(const AccessOptions& options);

  const std::shared_ptr<grpc::ServerCredentials>& credentials() const {
    return credentials_;
  }

  // The tenant of the call's token, or else the common name of its certificate.
  // Empty exactly if the server is open to all. Else UNAUTHENTICATED.
  absl::StatusOr<std::string> Authenticate(
      const grpc::ServerContext& call) const;

 private:
  std::shared_ptr<grpc::ServerCredentials> credentials_;
  bool takes_certificates_ = false;
  // By the token's hash, so that the time of a lookup tells nothing of a token.
  absl::flat_hash_map<Sha256, std::string> tenants_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_ACCESS_H_
