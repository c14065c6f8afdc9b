#ifndef KILN_INPUTS_SOURCE_INPUT_H_
#define KILN_INPUTS_SOURCE_INPUT_H_

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "core/input.h"
#include "inputs/source/header_set.h"

namespace kiln::source {

// The SDKs that the operator offers.
using OfferedSdks = std::map<v1::SourceDialect, std::filesystem::path>;

struct OfferedHeaders {
  OfferedHeaders() = default;
  // Reads them all.
  explicit OfferedHeaders(const OfferedSdks& folders);

  // The real files and folders, for the sandbox.
  std::vector<std::filesystem::path> Roots() const;

  std::map<v1::SourceDialect, HeaderSet> sdks;
  HeaderSet libraries;
};

// For Module.source. clang is in `folder`, and is loaded for the first such
// module. `bitcode` reads what it makes.
std::unique_ptr<Input> CreateInput(const std::filesystem::path& folder,
                                   LoadedTargets targets,
                                   OfferedHeaders headers,
                                   std::unique_ptr<Input> bitcode);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_INPUT_H_
