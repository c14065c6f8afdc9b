#ifndef KILN_SERVICES_SERVER_ACCESS_H_
#define KILN_SERVICES_SERVER_ACCESS_H_

#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "services/base/mutex.h"
#include "services/base/secrets.h"
#include "services/server/tokens.h"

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
  // See ParseTokens.
  std::string tokens;
};

// Who may call the server, and as which tenant. Thread-safe.
class Access {
 public:
  explicit Access(AccessOptions options) : options_(std::move(options)) {}

  // Reads the files, for later calls and connections. It has to succeed once
  // before the others are used. INVALID_ARGUMENT if a file cannot be read, or
  // does not hold what it should, and then nothing changes.
  absl::Status Load();

  // They refer to this.
  std::shared_ptr<grpc::ServerCredentials> MakeCredentials() const;

  // The tenant of the call's token, or else the common name of its certificate.
  // Empty exactly if the server is open to all. Else UNAUTHENTICATED.
  absl::StatusOr<std::string> Authenticate(
      const grpc::ServerContext& call) const;

 private:
  class TlsCredentials;

  struct Secrets {
    Identity identity;
    std::string client_authorities;
    TenantsByToken tenants;
  };

  std::shared_ptr<const Secrets> secrets() const;

  const AccessOptions options_;
  mutable Mutex mutex_;
  std::shared_ptr<const Secrets> secrets_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_ACCESS_H_
