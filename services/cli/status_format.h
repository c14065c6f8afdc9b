#ifndef KILN_SERVICES_CLI_STATUS_FORMAT_H_
#define KILN_SERVICES_CLI_STATUS_FORMAT_H_

#include <string>
#include <vector>

#include "kiln/v1/compiler.pb.h"
#include "services/launch/records.h"

namespace kiln {

// A line for each tier. Without a server only the folder outlives the command,
// and there is nothing to count.
std::string FormatCache(const v1::GetStatusResponse& status, bool is_server);

// `server` is empty if there is none.
std::string FormatStatus(const v1::GetStatusResponse& status,
                         const std::string& server);

// The first line of that.
std::string FormatServer(const v1::GetStatusResponse& status,
                         const std::string& server);

using LaunchCounts = std::vector<launch::Records::Count>;

// A line for each group.
std::string FormatLaunches(const LaunchCounts& counts);

// Adds them, if there are any, to a JSON object as its member "launch".
std::string WithLaunches(std::string json, const LaunchCounts& counts);

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_STATUS_FORMAT_H_
