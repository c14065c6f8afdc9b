#ifndef KILN_SERVICES_CLI_DOCTOR_H_
#define KILN_SERVICES_CLI_DOCTOR_H_

#include <string>
#include <vector>

#include "services/base/constants.h"
#include "services/cli/console.h"
#include "services/cli/endpoint.h"
#include "services/cli/endpoint_flags.h"

namespace kiln {

// `kiln doctor`: tries each part, and says how to get what is missing. It fails
// only if a target cannot compile.
struct DoctorFlags {
  EndpointOptions endpoint;
  std::vector<std::string> toolchains;
};

void DefineFlags(CLI::App& command, DoctorFlags& flags);
ExitStatus Run(const DoctorFlags& flags, const Endpoint& endpoint,
               Console& console);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_DOCTOR_H_
