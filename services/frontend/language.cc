#include "services/frontend/language.h"

#include <filesystem>

#include "absl/strings/ascii.h"

namespace kiln {

std::optional<Language> LanguageOf(const std::string& path) {
  const std::string ending =
      absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
  if (ending == ".cu") return Language::kCuda;
  if (ending == ".hip") return Language::kHip;
  if (ending == ".cl") return Language::kOpenCl;
  return std::nullopt;
}

}  // namespace kiln
