#include "services/coordinator/module_names.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "services/base/modules.h"

namespace kiln {

std::string StandIn(size_t index) {
  return absl::StrCat("<module ", index, " of the request>");
}

void RestoreModuleNames(const v1::CompileRequest& request,
                        v1::CompileResult& result) {
  if (result.diagnostics().empty()) return;
  std::vector<std::pair<std::string, std::string>> names;
  size_t index = 0;
  for (const v1::Module* module : ModulesOf(request)) {
    // Line tables join the name of source code with its folder.
    for (const char* folder : {"", "./"})
      names.emplace_back(folder + StandIn(index), module->name());
    ++index;
  }
  for (v1::Diagnostic& diagnostic : *result.mutable_diagnostics()) {
    absl::StrReplaceAll(names, diagnostic.mutable_message());
    if (diagnostic.has_position())
      absl::StrReplaceAll(names, diagnostic.mutable_position()->mutable_file());
  }
}

}  // namespace kiln
