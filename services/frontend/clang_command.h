#ifndef KILN_SERVICES_FRONTEND_CLANG_COMMAND_H_
#define KILN_SERVICES_FRONTEND_CLANG_COMMAND_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kiln/v1/options.pb.h"
#include "services/frontend/options.h"

namespace kiln {

enum class Language { kCuda, kHip, kOpenCl };

// By the ending of `path`, since source code does not say what it is.
std::optional<Language> LanguageOf(const std::string& path);

// The command that prints the unoptimized bitcode of a file's device code, but
// for the file's name. INVALID_ARGUMENT if a named toolkit is none, and
// UNAVAILABLE if there is no clang.
absl::StatusOr<std::vector<std::string>> ClangCommand(
    Language language, const std::string& architecture,
    const v1::CompileOptions& options, const FrontendOptions& frontend);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_CLANG_COMMAND_H_
