#ifndef KILN_SERVICES_CACHE_TRANSPORT_H_
#define KILN_SERVICES_CACHE_TRANSPORT_H_

#include <openssl/types.h>

#include <chrono>
#include <memory>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "services/base/unique_fd.h"

namespace kiln {

using TlsContext = std::shared_ptr<SSL_CTX>;

// Trusts `authorities`, in PEM, or the system's if that is empty.
absl::StatusOr<TlsContext> MakeTlsContext(const std::string& authorities);

// A TCP connection, plain or in TLS, on which nothing waits past a deadline.
// Failures are DEADLINE_EXCEEDED or UNAVAILABLE, and leave it unusable. With
// TLS, the process has to ignore SIGPIPE.
//
// Not thread-safe.
class Transport {
 public:
  using Clock = std::chrono::steady_clock;

  // With `tls`, the peer's certificate has to be for `host`.
  static absl::StatusOr<Transport> Connect(const std::string& host, int port,
                                           const TlsContext& tls,
                                           Clock::time_point deadline);

  absl::Status Write(absl::string_view bytes, Clock::time_point deadline);

  // How many bytes have come: at least one.
  absl::StatusOr<size_t> Read(absl::Span<char> buffer,
                              Clock::time_point deadline);

 private:
  explicit Transport(UniqueFd socket) : socket_(std::move(socket)) {}

  absl::Status StartTls(const std::string& host, const TlsContext& tls,
                        Clock::time_point deadline);

  // Repeats a call to OpenSSL, or else to the socket, while it would block.
  absl::StatusOr<size_t> Repeat(absl::FunctionRef<ssize_t()> call, int event,
                                Clock::time_point deadline);

  UniqueFd socket_;
  std::shared_ptr<SSL> tls_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CACHE_TRANSPORT_H_
