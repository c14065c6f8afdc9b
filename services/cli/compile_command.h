#ifndef KILN_SERVICES_CLI_COMPILE_COMMAND_H_
#define KILN_SERVICES_CLI_COMPILE_COMMAND_H_

#include <string>

#include "services/base/constants.h"
#include "services/cli/console.h"
#include "services/cli/endpoint.h"
#include "services/cli/flags.h"

namespace kiln {

// What diagnostics call the input at `path`.
std::string ModuleName(const std::string& path);

ExitStatus ExitStatusOf(v1::Outcome outcome);

// `kiln compile`. Inputs are compiled in parallel, and their outputs written as
// they come. What is printed about them is in the order of the command line.
ExitStatus RunCompile(const Flags& flags, const Endpoint& endpoint,
                      Console& console);

// `kiln replay`: the same for the request in a file.
ExitStatus RunReplay(const Flags& flags, const Endpoint& endpoint,
                     Console& console);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_COMPILE_COMMAND_H_
