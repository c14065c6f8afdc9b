#include "services/cli/command_line.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/status_macros.h"
#include "services/cli/endpoint_flags.h"
#include "services/cli/flag_kinds.h"
#include "services/pool/version.h"

namespace kiln {
namespace {

// Each command's flags. They must not move while CLI11 refers to them.
using Commands = std::map<const CLI::App*, Command>;

Commands AddCommands(CLI::App& app, const EndpointOptions& defaults) {
  Commands commands;
  const auto add = [&]<typename Flags>(CLI::App& parent, const char* name,
                                       Flags flags, const char* help) {
    CLI::App* const command = parent.add_subcommand(name, help);
    flags.endpoint = defaults;
    DefineFlags(*command, commands[command].emplace<Flags>(std::move(flags)));
  };
  app.set_version_flag(
      "--version", [] { return DescribeVersion("kiln"); },
      "Print the versions of Kiln and its toolchain");
  app.require_subcommand(0, 1);
  add(app, "compile", CompileFlags(), "Compile modules");
  add(app, "replay", ReplayFlags(), "Compile a saved request again");
  add(app, "inspect", InspectFlags(),
      "Show a binary's kernels, with their occupancy");
  add(app, "targets", TargetsFlags(),
      "List the architectures and the toolchain");
  add(app, "builtins", BuiltinsFlags(),
      "List the vendor builtins that Kiln IR can call");
  add(app, "status", StatusFlags(),
      "Show a server's workers, results and cache");
  CLI::App& cache =
      *app.add_subcommand("cache", "Look at the cache, or empty it")
           ->require_subcommand(1);
  add(cache, "stats", CacheStatsFlags(), "Show how full the cache is");
  add(cache, "clear", CacheClearFlags(), "Remove every entry");
  add(app, "doctor", DoctorFlags(),
      "Say what is installed, and how to get what is missing");
  return commands;
}

// In CLI11's order, and with two dashes for the long flags that compilers give
// one.
std::vector<std::string> Arguments(int argc, const char* const* argv) {
  std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
  for (std::string& word : arguments) {
    if (word == "--") break;
    for (const std::string flag : {"-isystem", "-MT", "-MF"}) {
      if (word.starts_with(flag) && word != flag && word[flag.size()] != '=')
        word.insert(flag.size(), "=");
    }
    const std::string name = word.substr(0, word.find('='));
    if (std::ranges::count(std::array{"-MD", "-MF", "-MT", "-arch", "-include",
                                      "-isystem", "-std", "-use_fast_math"},
                           name) != 0)
      word.insert(0, "-");
  }
  if (!arguments.empty() && arguments[0] == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  std::ranges::reverse(arguments);
  return arguments;
}

Syntax SyntaxOf(const CLI::App& app) {
  Syntax syntax{app.get_name()};
  for (const CLI::Option* option : app.get_options()) {
    const std::string type =
        option->get_items_expected_max() == 0 ? "" : option->get_type_name();
    for (const std::string& name : option->get_lnames())
      syntax.flags["--" + name] = type;
    for (const std::string& name : option->get_snames())
      syntax.flags["-" + name] = type;
  }
  for (const CLI::App* command : app.get_subcommands({}))
    syntax.commands.push_back(SyntaxOf(*command));
  return syntax;
}

// The last word of `kiln cache clear`, say.
const CLI::App& Innermost(const CLI::App& app) {
  return app.get_subcommands().empty() ? app
                                       : Innermost(*app.get_subcommands()[0]);
}

std::string Explain(const CLI::App& app, const CLI::ParseError& error) {
  if (const std::vector<CLI::App*> named = app.get_subcommands();
      !named.empty()) {
    return absl::StrCat(error.what(), " (see kiln ", named[0]->get_name(),
                        " --help)");
  }
  const std::vector<std::string> words = app.remaining();
  if (words.empty() || words[0].starts_with('-'))
    return absl::StrCat(error.what(), " (see kiln --help)");
  std::vector<std::string> commands;
  for (const CLI::App* command : app.get_subcommands({}))
    commands.push_back(command->get_name());
  return absl::StrCat("'", words[0], "' is no command; there are: ",
                      absl::StrJoin(commands, ", "));
}

}  // namespace

absl::StatusOr<std::optional<Command>> ParseCommandLine(
    int argc, const char* const* argv) {
  const absl::StatusOr<EndpointOptions> defaults =
      EndpointOptions::FromEnvironment();
  CLI::App app(
      "Compiles IR and source code to binaries for NVIDIA and AMD GPUs.",
      "kiln");
  Commands commands = AddCommands(app, defaults.value_or(EndpointOptions()));
  try {
    app.parse(Arguments(argc, argv));
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return absl::InvalidArgumentError(Explain(app, error));
  }
  if (app.get_subcommands().empty()) {
    return absl::InvalidArgumentError(
        "name a command, such as compile (see kiln --help)");
  }
  // Only now, so that a wrong variable does not stand in the way of --help.
  KILN_RETURN_IF_ERROR(defaults.status());
  const CLI::App& named = Innermost(app);
  Command& command = commands.at(&named);
  KILN_RETURN_IF_ERROR(std::visit(
      [&](auto& flags) { return FinishEndpointFlags(named, flags.endpoint); },
      command));
  return std::move(command);
}

Syntax DescribeSyntax() {
  CLI::App app;
  const Commands commands = AddCommands(app, {});
  return SyntaxOf(app);
}

}  // namespace kiln
