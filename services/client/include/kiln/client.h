// Kiln's C++ client.
//
//   auto client = kiln::Client::Create("127.0.0.1:7447");
//   if (!client.ok()) return client.status();
//   kiln::v1::CompileRequest request;
//   *request.mutable_module()->mutable_kiln_ir() = module;
//   request.add_architectures("sm_90");
//   auto response = client->Compile(request);
//
// An error has one of the gRPC codes that compiler.proto lists. A faulty module
// is not an error: look at each result's outcome and diagnostics.

#ifndef KILN_CLIENT_H_
#define KILN_CLIENT_H_

#include <cstddef>
#include <memory>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "kiln/client_options.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

class Servers;

// A request for source code, to which headers, macros and options can be added.
v1::CompileRequest SourceRequest(v1::Language language, absl::string_view text,
                                 absl::string_view architecture);

// Connections to one or more replicas of kilnd, which take turns. Calls block.
// Of a large module they send the digest first, and the content only if the
// server asks for it.
//
// A call moves on to the next server when one is overloaded or lost, and after
// the last starts again, with backoff (see ClientOptions). It does not wait for
// a server that has never been reached.
//
// Thread-safe, and cheap to copy: copies share the connection.
class Client {
 public:
  using AnswerCallback = absl::FunctionRef<void(
      size_t index, absl::StatusOr<v1::CompileResponse> answer)>;

  // `addresses` are separated by commas, and each is HOST[:PORT], [IPV6][:PORT]
  // or unix:PATH. INVALID_ARGUMENT for other text, and for a file that is no
  // good.
  static absl::StatusOr<Client> Create(absl::string_view addresses,
                                       const ClientOptions& options = {});

  absl::StatusOr<v1::CompileResponse> Compile(
      const v1::CompileRequest& request, const CallOptions& options = {}) const;

  // Compiles `requests` at once, on one stream. Calls `on_answer` exactly once
  // for each, on the calling thread, in the order in which they finish. If the
  // stream fails for good, every unanswered request gets its error.
  void CompileMany(absl::Span<const v1::CompileRequest> requests,
                   AnswerCallback on_answer,
                   const CallOptions& options = {}) const;

  absl::StatusOr<v1::PackResponse> Pack(const v1::PackRequest& request,
                                        const CallOptions& options = {}) const;

  absl::StatusOr<v1::InspectResponse> Inspect(
      const v1::InspectRequest& request, const CallOptions& options = {}) const;

  absl::StatusOr<v1::ListTargetsResponse> ListTargets(
      const CallOptions& options = {}) const;

  absl::StatusOr<v1::ListBuiltinsResponse> ListBuiltins(
      const v1::ListBuiltinsRequest& request,
      const CallOptions& options = {}) const;

  absl::StatusOr<v1::GetStatusResponse> GetStatus(
      const CallOptions& options = {}) const;

  absl::Status ClearCache(const CallOptions& options = {}) const;

  // Whether each server has gone silent within the last minute, as a frozen or
  // unplugged one does. A call would probably only wait for them.
  bool AreAllSilent() const;

 private:
  explicit Client(std::shared_ptr<const Servers> servers)
      : servers_(std::move(servers)) {}

  std::shared_ptr<const Servers> servers_;
};

}  // namespace kiln

#endif  // KILN_CLIENT_H_
