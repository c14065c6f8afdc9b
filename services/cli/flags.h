#ifndef KILN_SERVICES_CLI_FLAGS_H_
#define KILN_SERVICES_CLI_FLAGS_H_

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kiln/client_options.h"
#include "kiln/v1/compiler.pb.h"
#include "services/base/call_context.h"
#include "services/cache/cache_options.h"
#include "services/frontend/options.h"
#include "services/pool/pool_options.h"

namespace kiln {

// The command line of `kiln`.
struct Flags {
  // kNone: help or the version has been printed.
  enum class Command {
    kNone,
    kCompile,
    kReplay,
    kInspect,
    kTargets,
    kBuiltins,
    kStatus,
    kCacheStats,
    kCacheClear,
    kDoctor
  };
  Command command = Command::kNone;

  std::string server;  // Empty: compile in this process's own pool.
  ClientOptions client;
  bool fall_back = false;
  PoolOptions pool;
  CacheOptions cache;
  std::chrono::duration<double> timeout{0};  // 0: none.
  CallContext::Clock::time_point deadline =
      CallContext::Clock::time_point::max();
  bool json = false;

  // For `kiln builtins`.
  v1::ListBuiltinsRequest builtins;

  // For `kiln inspect`, which also has `inputs`. It has no file.
  v1::InspectRequest inspect;

  // The rest is for `kiln compile`, and for `kiln replay`, whose one input is a
  // request.
  std::vector<std::string> inputs;
  std::vector<std::string> link_inputs;
  std::string output;
  std::string saved_request;
  FrontendOptions frontend;
  bool write_dependencies = false;
  std::string dependency_file;  // Empty: beside each output.
  int jobs = 0;                 // 0: not given.
  bool verbose = false;

  // What --emit names. The request also asks for what the containers need.
  std::vector<v1::ArtifactKind> emitted_kinds;
  std::vector<v1::Container> containers;
  bool with_ptx = false;
  bool c_header = false;
  std::string symbol;  // Empty: after the output's default name.

  // What all requests share. It has no module, and no output twice.
  v1::CompileRequest request;
};

struct Syntax {
  std::string name;
  // With the type of its value as --help shows it, which a switch lacks.
  std::map<std::string, std::string> flags;
  std::vector<Syntax> commands;
};

Syntax DescribeSyntax();

// Also reads KILN_SERVER and its like. INVALID_ARGUMENT for a usage error.
absl::StatusOr<Flags> ParseFlags(int argc, const char* const* argv);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_FLAGS_H_
