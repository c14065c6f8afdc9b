// Outcomes as people read them: "invalid_input", "hit".

#ifndef KILN_SERVICES_BASE_ENUM_NAMES_H_
#define KILN_SERVICES_BASE_ENUM_NAMES_H_

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

inline std::string NameOf(v1::Outcome outcome) {
  return absl::AsciiStrToLower(
      absl::StripPrefix(v1::Outcome_Name(outcome), "OUTCOME_"));
}

inline std::string NameOf(v1::CacheOutcome outcome) {
  return absl::AsciiStrToLower(
      absl::StripPrefix(v1::CacheOutcome_Name(outcome), "CACHE_OUTCOME_"));
}

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_ENUM_NAMES_H_
