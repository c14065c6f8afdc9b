// Compiles its standard input on a server, and prints the binary:
//
//   jit 127.0.0.1:7447 sm_90 <saxpy.ll >saxpy.cubin

#include <iostream>
#include <iterator>
#include <string>

#include "kiln/client.h"

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: jit SERVER ARCHITECTURE\n";
    return 2;
  }
  kiln::v1::CompileRequest request;
  request.mutable_module()->set_data(
      std::string(std::istreambuf_iterator<char>(std::cin), {}));
  request.add_architectures(argv[2]);

  const auto client = kiln::Client::Create(argv[1]);
  const auto response =
      client.ok() ? client->Compile(request) : client.status();
  if (!response.ok()) {
    std::cerr << response.status() << "\n";
    return 3;
  }
  const kiln::v1::CompileResult& result = response->results(0);
  for (const kiln::v1::Diagnostic& diagnostic : result.diagnostics())
    std::cerr << diagnostic.message() << "\n";
  if (result.outcome() != kiln::v1::OUTCOME_SUCCEEDED) return 1;
  std::cout << result.artifacts(0).data();
}
