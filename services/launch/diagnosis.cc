#include "services/launch/diagnosis.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/status_macros.h"
#include "services/launch/farm.h"
#include "services/launch/real_compiler.h"
#include "services/launch/records.h"
#include "services/launch/toolchain.h"

namespace kiln::launch {
namespace {

std::string Short(const v1::ToolId& id) {
  return absl::BytesToHexString(id.digest().substr(0, 4));
}

absl::StatusOr<v1::ListToolsResponse> AskServer(
    const EndpointOptions& options) {
  KILN_ASSIGN_OR_RETURN(const Farm farm, Farm::Connect(options));
  return farm.ListTools();
}

Finding Compare(const Tool& tool, const v1::ListToolsResponse& offered) {
  const std::string own = absl::StrCat(absl::StrJoin(tool.programs, " with "),
                                       " (", Short(tool.id), ")");
  Words others;
  for (const v1::ToolId& id : offered.tools()) {
    if (id.kind() != tool.id.kind()) continue;
    if (id.digest() == tool.id.digest())
      return {true, own + " runs on the server"};
    others.push_back(Short(id));
  }
  return {false,
          absl::StrCat(
              own, " runs here, since the server ",
              others.empty()
                  ? "offers none of its kind"
                  : "has other contents (" + absl::StrJoin(others, ", ") + ")",
              ": install the same there, and name it with kilnd --toolchain")};
}

}  // namespace

std::vector<Finding> Diagnose(const EndpointOptions& options,
                              std::vector<std::string> compilers) {
  if (compilers.empty()) {
    compilers = {FindRealCompiler("nvcc"), FindRealCompiler("hipcc")};
    std::erase(compilers, "");
  }
  std::vector<Finding> findings;
  std::set<std::pair<std::string, std::string>> programs;
  for (const std::string& compiler : compilers) {
    if (const auto more = ProgramsOf(compiler); more.ok()) {
      programs.insert(more->begin(), more->end());
      findings.push_back({true, compiler + " tells its plan"});
    } else {
      findings.push_back({false, std::string(more.status().message())});
    }
  }
  if (options.server.empty()) return findings;
  for (const Tool& tool : Records(options.cache.folder).Refused())
    programs.emplace(tool.id.kind(), tool.programs[0]);
  if (programs.empty()) return findings;
  const auto offered = AskServer(options);
  if (!offered.ok()) {
    findings.push_back({false, absl::StrCat("all steps run here: ",
                                            offered.status().message())});
    return findings;
  }
  std::set<std::string> seen;
  for (const auto& [kind, path] : programs) {
    Watch unused(nullptr, "");
    const absl::StatusOr<Tool> tool = IdentifyTool(kind, path, nullptr, unused);
    if (!tool.ok()) {
      findings.push_back({false, absl::StrCat(path, " runs here, uncached: ",
                                              tool.status().message())});
    } else if (seen.insert(tool->id.SerializeAsString()).second) {
      findings.push_back(Compare(*tool, *offered));
    }
  }
  return findings;
}

}  // namespace kiln::launch
