#include "services/cli/endpoint_flags.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/cache/cache_flags.h"
#include "services/cli/flag_kinds.h"
#include "services/pool/pool_flags.h"

namespace kiln {
namespace {

constexpr char kFallbackFlag[] = "--fallback-local";

}  // namespace

void AddEndpointFlags(CLI::App& command, EndpointOptions& options) {
  command.option_defaults()->group("Service");
  AddValue(command, "--server", "ADDR[,ADDR...]",
           "Use these replicas of kilnd (default: $KILN_SERVER, else none)",
           [&](const std::string& text) { options.server = text; });
  command.add_flag_callback(
      "--tls", [&] { options.client.tls = true; },
      "Speak TLS (default: if $KILN_TLS is 1, or with a --tls-* file)");
  for (const ClientFile& file : kClientFiles) {
    AddValue(
        command, file.flag, "FILE",
        absl::StrCat(file.help, " (default: $", file.variable, ")"),
        [&](const std::string& text) { options.client.*file.path = text; });
  }
  AddSecondsFlag(command, "--timeout", "Limit for the whole command",
                 options.timeout);
  AddToolchainFlags(command, options.pool);
  AddCacheFlags(command, options.cache);
}

void AddFallbackFlag(CLI::App& command, EndpointOptions& options) {
  command.add_flag_callback(
      kFallbackFlag, [&] { options.fall_back = true; },
      "Compile here if no server can (default: if $KILN_FALLBACK_LOCAL is 1)");
}

absl::Status FinishEndpointFlags(const CLI::App& command,
                                 EndpointOptions& options) {
  const bool compiles = command.get_option_no_throw(kFallbackFlag) != nullptr;
  if (!compiles) options.fall_back = false;
  if (options.server.empty() || options.fall_back) return absl::OkStatus();
  for (const char* name :
       {"--plugin", "--ptxas", "--default-assembler", "--job-timeout",
        "--job-memory", "--max-nesting", "--cache-dir", "--cache-size"}) {
    // The folder also keeps a server's results.
    if (compiles && absl::StartsWith(name, "--cache")) continue;
    const CLI::Option* option = command.get_option_no_throw(name);
    if (option != nullptr && option->count() > 0) {
      return absl::InvalidArgumentError(
          absl::StrCat(name, " has no effect on the server at ", options.server,
                       ": give it to kilnd, or compile here with --server ''"));
    }
  }
  return absl::OkStatus();
}

}  // namespace kiln
