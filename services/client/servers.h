#ifndef KILN_SERVICES_CLIENT_SERVERS_H_
#define KILN_SERVICES_CLIENT_SERVERS_H_

#include <atomic>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"
#include "kiln/client_options.h"
#include "kiln/v1/compiler.grpc.pb.h"
#include "services/client/silence.h"

namespace kiln {

// A client's connections, each made at its first call. Thread-safe.
class Servers {
 public:
  class Attempt;

  // As Client::Create.
  static absl::StatusOr<std::unique_ptr<Servers>> Create(
      absl::string_view addresses, const ClientOptions& options);

  const ClientOptions& options() const { return options_; }
  size_t size() const { return servers_.size(); }

  // For a new call: the servers' numbers, in the order to try them. They take
  // turns at being first, and the silent ones come last.
  std::vector<size_t> NextOrder() const;

  bool AreAllSilent() const;

  // Whether a call should go on trying after all have failed it once. Not if
  // none has ever been reached.
  bool AreWorthRetrying() const {
    return has_been_reached_ && !(options_.has_fallback && AreAllSilent());
  }

 private:
  struct Server {
    std::string address;
    std::shared_ptr<grpc::Channel> channel;
    std::unique_ptr<v1::Compiler::Stub> stub;
    std::unique_ptr<Silence> silence;
  };

  ClientOptions options_;
  std::vector<Server> servers_;
  std::string id_;
  std::string authorization_;
  mutable std::atomic<size_t> turn_ = 0;
  mutable std::atomic<bool> has_been_reached_ = false;
};

// One gRPC call to one of them.
class Servers::Attempt {
 public:
  // Both outlive this.
  Attempt(const Servers& servers, size_t number, const CallOptions& options);

  v1::Compiler::Stub& stub() const { return *server_.stub; }
  const std::shared_ptr<grpc::Channel>& channel() const {
    return server_.channel;
  }
  grpc::ClientContext* context() { return &context_; }

  // A lost connection is UNAVAILABLE, however gRPC puts it, and overload has
  // its retry hint.
  absl::Status Conclude(const grpc::Status& status) const;

 private:
  struct Cancel {
    void operator()() const { context.TryCancel(); }
    grpc::ClientContext& context;
  };

  const Servers& servers_;
  const Server& server_;
  const CallOptions& options_;
  grpc::ClientContext context_;
  std::stop_callback<Cancel> on_stop_;
};

}  // namespace kiln

#endif  // KILN_SERVICES_CLIENT_SERVERS_H_
