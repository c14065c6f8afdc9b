// The parts of a toolchain's fingerprint.

#ifndef KILN_CORE_IDENTITY_H_
#define KILN_CORE_IDENTITY_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "kiln/v1/toolchain.pb.h"

namespace kiln {

// A hash of the file's content.
absl::StatusOr<std::string> IdentifyFile(const std::filesystem::path& path);

// Identifies the loaded program or library that holds `address`: by its build
// id, which costs nothing to read, or else by its content.
absl::StatusOr<std::string> IdentifyLoadedObject(const void* address);

v1::Component MakeComponent(std::string name, std::string version);

}  // namespace kiln

#endif  // KILN_CORE_IDENTITY_H_
