#ifndef KILN_SERVICES_STEPS_OFFERED_TOOLS_H_
#define KILN_SERVICES_STEPS_OFFERED_TOOLS_H_

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kiln/launch/v1/steps.pb.h"
#include "services/base/call_context.h"
#include "services/steps/tool.h"

namespace kiln::launch {

// The tools that a server runs steps with, confined. Thread-safe once they are
// added.
class OfferedTools {
 public:
  // `confiner` is the path of kiln-confine. The limits are for each step.
  OfferedTools(std::string confiner, uint64_t memory_bytes,
               std::chrono::duration<double> time);

  // As IdentifyTool.
  absl::Status Add(const std::string& kind, const std::string& program);

  // Leaves out those whose files have changed since.
  v1::ListToolsResponse List() const;

  // FAILED_PRECONDITION unless List has it.
  absl::Status Check(const v1::ToolId& id) const;

  // As ExecuteStep, and fails as Check does. A passed limit is a result.
  absl::StatusOr<v1::StepResult> Run(const v1::Step& step,
                                     const CallContext& context) const;

 private:
  struct Offer {
    Tool tool;
    // Of the files that its digest covers.
    std::vector<std::pair<std::string, std::string>> stamps;
  };

  absl::StatusOr<const Tool*> Find(const v1::ToolId& id) const;

  const std::string confiner_;
  const uint64_t memory_bytes_;
  const std::chrono::seconds time_;
  std::vector<Offer> offers_;
};

}  // namespace kiln::launch

#endif  // KILN_SERVICES_STEPS_OFFERED_TOOLS_H_
