// The flags that fill CompileOptions.

#ifndef KILN_SERVICES_CLI_OPTION_FLAGS_H_
#define KILN_SERVICES_CLI_OPTION_FLAGS_H_

#include "kiln/v1/options.pb.h"
#include "services/cli/flag_kinds.h"

namespace kiln {

// All of them. `options` has to outlive `command`.
void AddOptionFlags(CLI::App& command, v1::CompileOptions& options);

// Only those of one vendor or the other.
void AddVendorFlags(CLI::App& command, v1::CompileOptions& options);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_OPTION_FLAGS_H_
