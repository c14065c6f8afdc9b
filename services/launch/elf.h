#ifndef KILN_SERVICES_LAUNCH_ELF_H_
#define KILN_SERVICES_LAUNCH_ELF_H_

#include "absl/strings/string_view.h"

namespace kiln::launch {

// Whether `file` is an ELF object with a definition that no other object of its
// program may have, under a name that its source has chosen.
bool HasOwnDefinition(absl::string_view file);

}  // namespace kiln::launch

#endif  // KILN_SERVICES_LAUNCH_ELF_H_
