#include "services/server/server.h"

#include <chrono>
#include <mutex>

#include "absl/strings/str_cat.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/impl/service_type.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "services/base/constants.h"
#include "services/server/probe.h"
#include "services/server/service.h"

namespace kiln {
namespace {

// For calls to send their last status. Idle streams are cut off after it.
constexpr std::chrono::milliseconds kShutdownGrace(500);

}  // namespace

Server::Server() = default;

absl::StatusOr<std::unique_ptr<Server>> Server::Start(
    Address address, const Coordinator& coordinator) {
  if (absl::Status status = ProbeListenAddress(address); !status.ok()) {
    return status;
  }
  static std::once_flag once;
  std::call_once(once, [] {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  });

  std::unique_ptr<Server> server(new Server);
  server->service_ = MakeCompilerService(coordinator, server->stopping_);
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort(address.ToString(),
                           grpc::InsecureServerCredentials(), &port);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.AddChannelArgument(
      GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
      kKeepaliveMilliseconds / 3);
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  builder.RegisterService(server->service_.get());
  server->server_ = builder.BuildAndStart();
  if (server->server_ == nullptr) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", address.ToString()));
  }
  server->server_->GetHealthCheckService()->SetServingStatus("kiln.v1.Compiler",
                                                             true);
  address.port = port;
  server->address_ = address.ToString();
  return server;
}

Server::~Server() {
  if (server_ == nullptr) return;
  server_->GetHealthCheckService()->Shutdown();
  stopping_ = true;
  server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
}

}  // namespace kiln
