#ifndef KILN_SERVICES_LAUNCH_NVCC_RULE_H_
#define KILN_SERVICES_LAUNCH_NVCC_RULE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace kiln::launch {

struct RuleOptions {
  std::string target;
  bool has_system_headers = true;
  bool has_header_targets = false;
};

// The dependency file that nvcc makes of the line markers in these texts.
absl::StatusOr<std::string> MakeNvccRule(
    const RuleOptions& options, const std::vector<absl::string_view>& texts);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_NVCC_RULE_H_
