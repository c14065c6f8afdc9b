#include "services/server/access.h"

#include "absl/strings/match.h"
#include "core/status_macros.h"
#include "grpc/grpc_security.h"
#include "grpc/grpc_security_constants.h"
#include "grpcpp/security/auth_context.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server_context.h"

namespace kiln {

// gRPC asks for the certificates before each handshake. Its C++ interface can
// reload them only on a timer, and would not notice a key that does not fit.
class Access::TlsCredentials final : public grpc::ServerCredentials {
 public:
  explicit TlsCredentials(const Access& access) : access_(access) {}

  void SetAuthMetadataProcessor(
      const std::shared_ptr<grpc::AuthMetadataProcessor>&) override {}

 private:
  int AddPortToServer(const std::string& address,
                      grpc_server* server) override {
    const AccessOptions& options = access_.options_;
    const auto request =
        options.tls_client_ca.empty() ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
        : options.tokens.empty()
            ? GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY
            : GRPC_SSL_REQUEST_CLIENT_CERTIFICATE_AND_VERIFY;
    const std::shared_ptr<grpc_server_credentials> credentials(
        grpc_ssl_server_credentials_create_with_options(
            grpc_ssl_server_credentials_create_options_using_config_fetcher(
                request, Fetch, this)),
        grpc_server_credentials_release);
    return grpc_server_add_http2_port(server, address.c_str(),
                                      credentials.get());
  }

  static grpc_ssl_certificate_config_reload_status Fetch(
      void* self, grpc_ssl_server_certificate_config** config) {
    TlsCredentials& own = *static_cast<TlsCredentials*>(self);
    const std::shared_ptr<const Secrets> now = own.access_.secrets();
    MutexLock lock(own.mutex_);
    if (std::exchange(own.given_, now) == now)
      return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    const grpc_ssl_pem_key_cert_pair pair = {
        now->identity.key.c_str(), now->identity.certificates.c_str()};
    // gRPC wants some even where it asks no client for a certificate.
    const std::string& authorities = now->client_authorities.empty()
                                         ? now->identity.certificates
                                         : now->client_authorities;
    *config = grpc_ssl_server_certificate_config_create(authorities.c_str(),
                                                        &pair, 1);
    return GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW;
  }

  const Access& access_;
  Mutex mutex_;
  std::shared_ptr<const Secrets> given_ ABSL_GUARDED_BY(mutex_);
};

absl::Status Access::Load() {
  auto secrets = std::make_shared<Secrets>();
  if (!options_.tls_cert.empty() || !options_.tls_key.empty()) {
    KILN_ASSIGN_OR_RETURN(secrets->identity,
                          ReadIdentity(options_.tls_cert, options_.tls_key));
  } else if (!options_.tls_client_ca.empty()) {
    return absl::InvalidArgumentError(
        "--tls-client-ca needs --tls-cert and --tls-key");
  }
  if (!options_.tls_client_ca.empty()) {
    KILN_ASSIGN_OR_RETURN(secrets->client_authorities,
                          ReadCertificates(options_.tls_client_ca));
  }
  if (!options_.tokens.empty()) {
    KILN_ASSIGN_OR_RETURN(const std::string text,
                          ReadSettingsFile(options_.tokens));
    KILN_ASSIGN_OR_RETURN(secrets->tenants, ParseTokens(options_.tokens, text));
  }
  MutexLock lock(mutex_);
  // Later, that is how the last token is withdrawn.
  if (secrets_ == nullptr && !options_.tokens.empty() &&
      secrets->tenants.empty())
    return absl::InvalidArgumentError(options_.tokens + " holds no token");
  secrets_ = std::move(secrets);
  return absl::OkStatus();
}

std::shared_ptr<grpc::ServerCredentials> Access::MakeCredentials() const {
  if (options_.tls_cert.empty()) return grpc::InsecureServerCredentials();
  return std::make_shared<TlsCredentials>(*this);
}

std::shared_ptr<const Access::Secrets> Access::secrets() const {
  MutexLock lock(mutex_);
  return secrets_;
}

absl::StatusOr<std::string> Access::Authenticate(
    const grpc::ServerContext& call) const {
  if (!options_.authenticates()) return "";
  const std::shared_ptr<const Secrets> now = secrets();
  const TenantsByToken& tenants = now->tenants;
  const auto header = call.client_metadata().find("authorization");
  if (!options_.tokens.empty() && header != call.client_metadata().end()) {
    constexpr absl::string_view kScheme = "bearer ";
    const absl::string_view value(header->second.data(), header->second.size());
    const auto tenant = absl::StartsWithIgnoreCase(value, kScheme)
                            ? tenants.find(HashOf(value.substr(kScheme.size())))
                            : tenants.end();
    if (tenant == tenants.end())
      return absl::UnauthenticatedError("the server does not know this token");
    return tenant->second;
  }
  if (!options_.tls_client_ca.empty()) {
    for (const char* property :
         {GRPC_X509_CN_PROPERTY_NAME, GRPC_X509_SAN_PROPERTY_NAME}) {
      for (const grpc::string_ref& name :
           call.auth_context()->FindPropertyValues(property)) {
        if (!name.empty()) return std::string(name.data(), name.size());
      }
    }
  }
  return absl::UnauthenticatedError(
      options_.tokens.empty() ? "the client's certificate has no name"
                              : "the server needs a token (--token-file)");
}

}  // namespace kiln
