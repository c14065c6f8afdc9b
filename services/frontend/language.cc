#include "services/frontend/language.h"

#include <filesystem>

#include "absl/strings/ascii.h"

namespace kiln {

std::optional<Language> LanguageOf(const std::string& path) {
  const std::string ending =
      absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
  if (ending == ".cu") return v1::LANGUAGE_CUDA;
  if (ending == ".hip") return v1::LANGUAGE_HIP;
  if (ending == ".cl") return v1::LANGUAGE_OPENCL;
  return std::nullopt;
}

}  // namespace kiln
