#ifndef KILN_SERVICES_STEPS_TOOL_H_
#define KILN_SERVICES_STEPS_TOOL_H_

#include <string>

#include "absl/status/statusor.h"
#include "kiln/launch/v1/steps.pb.h"
#include "services/cache/store.h"
#include "services/frontend/child.h"
#include "services/frontend/watch.h"

namespace kiln::launch {

// An installed program that runs steps.
struct Tool {
  v1::ToolId id;

  // Absolute paths: its own, and then those of the programs that it runs.
  Words programs;
};

// `program` is a path. `watch` learns of the tool's files, and `memory`, which
// may be null, saves looking at them again. INVALID_ARGUMENT if it cannot be
// told what the program runs, as for a script.
absl::StatusOr<Tool> IdentifyTool(const std::string& kind,
                                  const std::string& program, Store* memory,
                                  Watch& watch);

// Whether a tool's digest covers this library. Others, such as the C library,
// may differ between the machines of a farm.
bool IsPartOfACompiler(const std::string& library);

// `name` itself if it has a slash, or else the first program of that name in
// the folders of `search_path`. Empty if there is none. A link to a launcher,
// such as ccache or Kiln's, stands for the next program of its name. `observer`
// may be null.
std::string FindProgram(const std::string& name, absl::string_view search_path,
                        LookupObserver* observer);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_STEPS_TOOL_H_
