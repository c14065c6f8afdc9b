// Times cache hits by RPC, and serves the bare call that they are compared
// with. In Python, the client's own time would hide the difference.
//
//   rpc_load serve RESPONSE_BYTES
//     Prints its address, and answers until its standard input ends.
//   rpc_load call ADDRESS CLIENTS CALLS_EACH < REQUEST
//     Prints the median and the 99th percentile in milliseconds, and the calls
//     a second. Fails unless each answer is a hit.

#include <algorithm>
#include <atomic>
#include <chrono>
#include <iostream>
#include <latch>
#include <limits>
#include <string>
#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "grpcpp/grpcpp.h"
#include "kiln/v1/compiler.grpc.pb.h"

namespace kiln {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

class BareService final : public v1::Compiler::Service {
 public:
  explicit BareService(size_t bytes) : data_(bytes, 'x') {}

  grpc::Status Compile(grpc::ServerContext* /*context*/,
                       const v1::CompileRequest* /*request*/,
                       v1::CompileResponse* response) override {
    v1::CompileResult& result = *response->add_results();
    result.set_cache_outcome(v1::CACHE_OUTCOME_HIT);
    result.add_artifacts()->set_data(data_);
    return grpc::Status::OK;
  }

 private:
  const std::string data_;
};

int Serve(size_t response_bytes) {
  BareService service(response_bytes);
  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(),
                           &port);
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.RegisterService(&service);
  const auto server = builder.BuildAndStart();
  if (server == nullptr) return 1;
  std::cout << "127.0.0.1:" << port << '\n' << std::flush;
  std::cin.ignore(std::numeric_limits<std::streamsize>::max());
  return 0;
}

// With a connection of its own.
std::unique_ptr<v1::Compiler::Stub> Connect(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetMaxReceiveMessageSize(-1);
  return v1::Compiler::NewStub(grpc::CreateCustomChannel(
      address, grpc::InsecureChannelCredentials(), arguments));
}

bool Hits(v1::Compiler::Stub& stub, const v1::CompileRequest& request) {
  grpc::ClientContext context;
  v1::CompileResponse response;
  return stub.Compile(&context, request, &response).ok() &&
         response.results_size() == 1 &&
         response.results(0).cache_outcome() == v1::CACHE_OUTCOME_HIT;
}

int Call(const std::string& address, int clients, size_t calls) {
  v1::CompileRequest request;
  if (!request.ParseFromIstream(&std::cin)) return 2;
  std::vector<Milliseconds> times(clients * calls);
  std::atomic<int> failures = 0;
  std::latch connected(clients + 1);
  std::latch done(clients + 1);
  std::vector<std::jthread> threads;
  threads.reserve(clients);
  for (int client = 0; client < clients; ++client) {
    threads.emplace_back([&, client] {
      const auto stub = Connect(address);
      if (!Hits(*stub, request)) ++failures;
      connected.arrive_and_wait();
      for (size_t i = 0; i < calls; ++i) {
        const auto start = Clock::now();
        if (!Hits(*stub, request)) ++failures;
        times[client * calls + i] = Clock::now() - start;
      }
      done.arrive_and_wait();
    });
  }
  connected.arrive_and_wait();
  const auto start = Clock::now();
  done.arrive_and_wait();
  const std::chrono::duration<double> elapsed = Clock::now() - start;
  if (failures > 0) {
    std::cerr << failures << " calls to " << address << " were not hits\n";
    return 1;
  }
  std::ranges::sort(times);
  std::cout << times[times.size() / 2].count() << ' '
            << times[times.size() * 99 / 100].count() << ' '
            << static_cast<double>(times.size()) / elapsed.count() << '\n';
  return 0;
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) {
  // As in kilnd: Debian's default slows each of gRPC's locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == "serve")
    return kiln::Serve(std::stoul(words[1]));
  if (words.size() == 4 && words[0] == "call")
    return kiln::Call(words[1], std::stoi(words[2]), std::stoul(words[3]));
  std::cerr << "usage: rpc_load serve BYTES | call ADDRESS CLIENTS CALLS\n";
  return 2;
}
