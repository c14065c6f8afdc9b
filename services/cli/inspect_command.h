#ifndef KILN_SERVICES_CLI_INSPECT_COMMAND_H_
#define KILN_SERVICES_CLI_INSPECT_COMMAND_H_

#include "services/base/constants.h"
#include "services/cli/console.h"
#include "services/cli/endpoint.h"
#include "services/cli/flags.h"

namespace kiln {

// `kiln inspect`. One file's failure does not stop the others.
ExitStatus RunInspect(const Flags& flags, const Endpoint& endpoint,
                      Console& console);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_INSPECT_COMMAND_H_
