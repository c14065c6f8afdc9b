#include "services/pool/version.h"

#include "absl/strings/str_cat.h"
#include "services/async/wait.h"
#include "services/base/constants.h"
#include "services/base/text.h"
#include "services/pool/pool.h"

namespace kiln {

std::string DescribeVersion(const char* program) {
  std::string text = absl::StrCat(program, " ", kVersion, "\n");
  const auto pool = Pool::Create({});
  const auto listing = pool.ok() ? Wait((*pool)->Targets({})) : pool.status();
  if (!listing.ok()) {
    return absl::StrCat(
        text, "no toolchain: ", Printable(listing.status().message()));
  }
  const v1::Toolchain& toolchain = (*listing)->listing().toolchain();
  for (const v1::Component& component : toolchain.components()) {
    if (component.name() != "kiln")
      absl::StrAppend(&text, component.name(), " ", component.version(), "\n");
  }
  return absl::StrCat(text, "fingerprint ", toolchain.fingerprint());
}

}  // namespace kiln
