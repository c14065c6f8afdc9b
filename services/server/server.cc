#include "services/server/server.h"

#include <algorithm>
#include <chrono>
#include <future>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/status_macros.h"
#include "grpc/grpc.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "services/base/constants.h"
#include "services/base/parallel.h"
#include "services/server/drain.h"
#include "services/server/inflate_limit.h"
#include "services/server/probe.h"
#include "services/server/service.h"

namespace kiln {
namespace {

// For calls to send their last status. Idle streams are cut off after it.
constexpr std::chrono::milliseconds kShutdownGrace(500);

void Configure(grpc::ServerBuilder& builder, const TransferLimits& limits) {
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.AddChannelArgument(
      GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
      kKeepaliveMilliseconds / 3);
  // A client that has frozen or vanished gives up its calls, streams included.
  const int stall_milliseconds = static_cast<int>(
      std::clamp(limits.stall_timeout.count() * 1000, 1000.0, 1e9));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, stall_milliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, stall_milliseconds);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // With this probe, gRPC would take megabytes for each call that is not
  // reading.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.SetMaxReceiveMessageSize(static_cast<int>(limits.max_request_bytes));
  LimitInflatedMessages(limits.max_request_bytes);
  // Only reflection takes one for each call.
  constexpr int kMostThreadsOfGrpc = 8;
  builder.SetResourceQuota(
      grpc::ResourceQuota().SetMaxThreads(kMostThreadsOfGrpc));
}

}  // namespace

struct Server::Parts {
  Parts(const Coordinator& coordinator, const ServerOptions& options)
      : access(options.access),
        guard(exchanges, options.limits,
              [&coordinator] { return coordinator.IsIdle(); }),
        facilities{coordinator, access,      drain,
                   guard,       options.log, options.metrics} {}

  // Only after the server's shutdown, if it has started.
  ~Parts() {
    // Work that has been stopped still has to end its call.
    while (exchanges.size() != 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    server.reset();
    if (queue != nullptr) queue->Shutdown();
  }

  Access access;
  std::shared_ptr<grpc::ServerCredentials> credentials;
  Drain drain;
  Exchanges exchanges;
  TransferGuard guard;
  const Facilities facilities;
  CompilerService services[2] = {{kCompilerService, facilities},
                                 {kStepService, facilities}};
  std::unique_ptr<grpc::ServerCompletionQueue> queue;
  std::unique_ptr<grpc::Server> server;
  std::vector<std::jthread> threads;
};

Server::Server() = default;

absl::StatusOr<std::unique_ptr<Server>> Server::Start(
    Address address, const Coordinator& coordinator,
    const ServerOptions& options) {
  auto parts = std::make_unique<Parts>(coordinator, options);
  KILN_RETURN_IF_ERROR(parts->access.Load());
  KILN_RETURN_IF_ERROR(ProbeListenAddress(address));
  static std::once_flag once;
  std::call_once(once, [] {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  });

  grpc::ServerBuilder builder;
  int port = 0;
  parts->credentials = parts->access.MakeCredentials();
  builder.AddListeningPort(address.ToString(), parts->credentials, &port);
  Configure(builder, options.limits);
  for (CompilerService& service : parts->services)
    builder.RegisterService(&service);
  parts->queue = builder.AddCompletionQueue();
  parts->server = builder.BuildAndStart();
  constexpr int kMostThreads = 16;
  for (int i = 0; i < std::clamp(AvailableCores(), 2, kMostThreads); ++i)
    parts->threads.emplace_back(ServeEvents, std::ref(*parts->queue));
  if (parts->server == nullptr) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", address.ToString()));
  }
  for (CompilerService& service : parts->services)
    service.Accept(parts->exchanges, *parts->queue);

  std::unique_ptr<Server> server(new Server);
  server->parts_ = std::move(parts);
  server->SetServing(true);
  address.port = port;
  server->address_ = address.ToString();
  return server;
}

Server::~Server() {
  Stop([] { return true; });
}

void Server::SetServing(bool is_serving) {
  for (const char* service : {"", "kiln.v1.Compiler"})
    parts_->server->GetHealthCheckService()->SetServingStatus(service,
                                                              is_serving);
}

absl::Status Server::Reload() { return parts_->access.Load(); }

void Server::Stop(const std::function<bool()>& is_impatient) {
  if (parts_ == nullptr) return;
  grpc::Server& server = *parts_->server;
  server.GetHealthCheckService()->Shutdown();
  // This closes the port and sends clients elsewhere, and returns after the
  // last call.
  std::future<void> closed =
      std::async(std::launch::async, [&] { server.Shutdown(); });
  parts_->drain.Run(is_impatient);
  for (const auto& exchange : parts_->exchanges.List()) exchange->Stop();
  while (closed.wait_for(kShutdownGrace) != std::future_status::ready) {
    grpc_server_cancel_all_calls(server.c_server());
  }
  parts_.reset();
}

}  // namespace kiln
