#include "services/ptxas/real_ptxas.h"

#include <cstdlib>

#include "services/base/environment.h"
#include "services/launch/launch.h"
#include "services/launch/real_compiler.h"

namespace kiln::ptxas {

absl::Status RunRealPtxas(const std::vector<std::string>& arguments,
                          bool may_be_cached) {
  // Set for the program that takes over. If that is a script that runs Kiln, or
  // another copy of Kiln, this ends the loop.
  constexpr char kHandedOver[] = "KILN_PTXAS_HANDED_OVER";
  std::string path = Environment("KILN_REAL_PTXAS");
  if (path.empty()) path = launch::FindRealCompiler("ptxas");
  if (path.empty() || !Environment(kHandedOver).empty()) {
    return absl::NotFoundError(
        "there is no real ptxas to pass it to: put one on the PATH, or set "
        "KILN_REAL_PTXAS");
  }
  setenv(kHandedOver, "1", /*replace=*/1);
  if (may_be_cached &&
      launch::Launch(launch::Compiler::kPtxas, {path, arguments}).ok())
    return absl::OkStatus();
  return launch::Become(path, arguments);
}

}  // namespace kiln::ptxas
