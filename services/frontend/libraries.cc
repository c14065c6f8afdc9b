#include "services/frontend/libraries.h"

#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/status_macros.h"

namespace kiln {

absl::StatusOr<Words> FilesToRun(const std::string& program,
                                 LookupObserver* observer) {
  if (std::ifstream(program).get() == '#') {
    return absl::InvalidArgumentError(
        program +
        " is a script, and the sandbox would stop what it runs: name the "
        "program itself");
  }
  KILN_ASSIGN_OR_RETURN(
      const EndedChild loader,
      RunChild({program, "--version"},
               {.environment = EnvironmentWith({"LD_TRACE_LOADED_OBJECTS=1"}),
                .observer = observer},
               {}));
  Words files = {program};
  // As in "libm.so.6 => /lib/libm.so.6 (0x7f00)".
  for (absl::string_view line : absl::StrSplit(loader.output, '\n')) {
    const size_t address = line.rfind(" (0x"), arrow = line.find(" => ");
    if (address == line.npos) continue;
    line = absl::StripAsciiWhitespace(
        line.substr(0, address).substr(arrow < address ? arrow + 4 : 0));
    if (absl::StrContains(line, '/')) files.emplace_back(line);
  }
  return files;
}

}  // namespace kiln
