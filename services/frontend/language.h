#ifndef KILN_SERVICES_FRONTEND_LANGUAGE_H_
#define KILN_SERVICES_FRONTEND_LANGUAGE_H_

#include <optional>
#include <string>

#include "kiln/v1/compiler.pb.h"

namespace kiln {

using v1::Language;

// By the ending of `path`, since source code does not say what it is.
std::optional<Language> LanguageOf(const std::string& path);

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_LANGUAGE_H_
