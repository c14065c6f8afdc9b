// Finds what the front end needs of the caller's machine.

#ifndef KILN_SERVICES_FRONTEND_INSTALLED_H_
#define KILN_SERVICES_FRONTEND_INSTALLED_H_

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "services/frontend/language.h"
#include "services/frontend/options.h"

namespace kiln {

// Holds the worker, and in `inputs` clang.
std::filesystem::path LibraryFolder();

// Whether this machine's headers may be read. They do not suit another system.
bool UsesSystemHeaders(const FrontendOptions& frontend);

// The folder of the headers of the vendor's SDK, or empty if Kiln's own are to
// serve. INVALID_ARGUMENT if a named SDK is none, or ROCm is named for CUDA.
absl::StatusOr<std::filesystem::path> FindSdkHeaders(
    Language language, bool as_cuda, const FrontendOptions& frontend);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_INSTALLED_H_
