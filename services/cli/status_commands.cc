#include "services/cli/status_commands.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "core/status_macros.h"
#include "services/base/parallel.h"
#include "services/cli/flag_kinds.h"
#include "services/cli/format.h"
#include "services/cli/status_format.h"
#include "services/launch/records.h"

namespace kiln {
namespace {

using Text = absl::StatusOr<std::string>;

// Prints what `ask` makes of each server, in their order, with `gap` between
// them. It is given the address, which is empty if there is no server.
ExitStatus AskEach(
    const EndpointOptions& options, const Endpoint& all, absl::string_view gap,
    Console& console,
    absl::FunctionRef<Text(const Endpoint&, const std::string&)> ask) {
  const std::vector<std::string> servers = absl::StrSplit(options.server, ',');
  std::vector<Text> texts(servers.size());
  const auto ask_one = [&](const std::string& server) -> Text {
    if (servers.size() == 1) return ask(all, server);
    EndpointOptions own = options;
    own.server = std::string(absl::StripAsciiWhitespace(server));
    KILN_ASSIGN_OR_RETURN(const std::unique_ptr<Endpoint> one,
                          Endpoint::Open(own));
    return ask(*one, own.server);
  };
  ParallelFor(servers.size(), servers.size(),
              [&](size_t i) { texts[i] = ask_one(servers[i]); });
  ExitStatus worst = ExitStatus::kDone;
  absl::string_view before;
  for (const Text& text : texts) {
    worst = std::max(
        worst, text.ok() ? console.Print(
                               std::string(std::exchange(before, gap)) + *text)
                         : console.Fail(text.status()));
  }
  return worst;
}

}  // namespace

void DefineFlags(CLI::App& command, StatusFlags& flags) {
  AddJsonFlag(command, flags.json);
  AddEndpointFlags(command, flags.endpoint);
}

ExitStatus Run(const StatusFlags& flags, const Endpoint& endpoint,
               Console& console) {
  return AskEach(flags.endpoint, endpoint, flags.json ? "" : "\n", console,
                 [&](const Endpoint& one, const std::string& server) -> Text {
                   KILN_ASSIGN_OR_RETURN(const auto status, one.GetStatus());
                   return flags.json ? FormatJson(status)
                                     : FormatStatus(status, server);
                 });
}

void DefineFlags(CLI::App& command, CacheStatsFlags& flags) {
  AddJsonFlag(command, flags.json);
  AddEndpointFlags(command, flags.endpoint);
}

ExitStatus Run(const CacheStatsFlags& flags, const Endpoint& endpoint,
               Console& console) {
  // They are this machine's, whichever server is named.
  const auto launches = launch::Records(flags.endpoint.cache.folder).Counts();
  const ExitStatus asked =
      AskEach(flags.endpoint, endpoint, flags.json ? "" : "\n", console,
              [&](const Endpoint& one, const std::string& server) -> Text {
                KILN_ASSIGN_OR_RETURN(const auto status, one.GetStatus());
                if (flags.json)
                  return WithLaunches(FormatJson(status), launches);
                const bool is_one_of_several = server != flags.endpoint.server;
                return (is_one_of_several ? FormatServer(status, server) : "") +
                       FormatCache(status, !server.empty());
              });
  return flags.json ? asked
                    : std::max(asked, console.Print(FormatLaunches(launches)));
}

void DefineFlags(CLI::App& command, CacheClearFlags& flags) {
  AddEndpointFlags(command, flags.endpoint);
}

ExitStatus Run(const CacheClearFlags& flags, const Endpoint& endpoint,
               Console& console) {
  if (flags.endpoint.server.empty())
    launch::Records(flags.endpoint.cache.folder).Clear();
  return AskEach(flags.endpoint, endpoint, "", console,
                 [](const Endpoint& one, const std::string&) -> Text {
                   KILN_RETURN_IF_ERROR(one.ClearCache());
                   return "";
                 });
}

}  // namespace kiln
