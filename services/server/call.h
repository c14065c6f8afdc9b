#ifndef KILN_SERVICES_SERVER_CALL_H_
#define KILN_SERVICES_SERVER_CALL_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "services/coordinator/coordinator.h"
#include "services/server/access.h"
#include "services/server/drain.h"
#include "services/server/exchange.h"
#include "services/server/metrics.h"
#include "services/server/request_log.h"
#include "services/server/transfer_guard.h"

namespace kiln {

// What all calls of a server use.
struct Facilities {
  const Coordinator& coordinator;
  const Access& access;
  Drain& drain;
  const TransferGuard& guard;
  // Either may be null.
  RequestLog* log;
  Metrics* metrics;
};

// One gRPC call: who makes it, when its work has to stop, and the record of
// each of its requests. Thread-safe.
class Call {
 public:
  // Sends the call's id to the client. `facilities` outlive this.
  Call(const char* rpc, std::shared_ptr<Exchange> exchange,
       const Facilities& facilities);

  Exchange& exchange() const { return *exchange_; }
  const Facilities& facilities() const { return facilities_; }
  const CallContext& context() const { return context_; }

  // OK if a request may be read now. A stream asks for each, since its token
  // may have been withdrawn.
  absl::Status Authorize() const;

  // Says why work was cancelled, if that was not the client's wish.
  absl::Status Explain(const absl::Status& status) const;

  // Answers one request of Compile or CompileStream, and records it.
  Task<absl::StatusOr<v1::CompileResponse>> Compile(
      absl::Cord request, std::string id_suffix,
      CallContext::Clock::time_point start) const;

  // `id_suffix` tells the requests of a stream apart.
  void Record(absl::string_view id_suffix, CallContext::Clock::time_point start,
              const absl::Status& status,
              const v1::CompileRequest* request = nullptr,
              const v1::CompileResponse* response = nullptr) const;

 private:
  const char* const rpc_;
  const std::shared_ptr<Exchange> exchange_;
  const Facilities& facilities_;
  const std::string peer_;
  std::string id_;
  CallContext context_;
};

absl::Status ServerIsStopping();

// To be awaited before reading `bytes`: many would hold up the network's
// thread.
Task<> ReadyToRead(const absl::Cord& bytes);

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_CALL_H_
