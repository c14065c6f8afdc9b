#ifndef KILN_INPUTS_INPUTS_H_
#define KILN_INPUTS_INPUTS_H_

#include <filesystem>
#include <memory>
#include <vector>

#include "core/input.h"
#include "inputs/source/input.h"

namespace kiln {

// Each format that Kiln reads, in the order in which they are asked about a
// file. The inputs' own files are in `folder`. `targets` outlive the result.
std::vector<std::unique_ptr<Input>> CreateInputs(
    const std::filesystem::path& folder, LoadedTargets targets,
    source::OfferedHeaders headers = {});

}  // namespace kiln

#endif  // KILN_INPUTS_INPUTS_H_
