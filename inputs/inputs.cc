#include "inputs/inputs.h"

#include <utility>

#include "inputs/assembly/input.h"
#include "inputs/kiln_ir/input.h"
#include "inputs/llvm/input.h"
#include "inputs/mlir/input.h"

namespace kiln {

std::vector<std::unique_ptr<Input>> CreateInputs(
    const std::filesystem::path& folder, LoadedTargets targets,
    source::OfferedHeaders headers) {
  std::vector<std::unique_ptr<Input>> inputs;
  inputs.push_back(source::CreateInput(folder, targets, std::move(headers),
                                       llvm_input::CreateInput()));
  for (const LoadedTarget& each : targets) {
    if (each->assembly_input() != nullptr)
      inputs.push_back(assembly::CreateInput(*each.target));
  }
  inputs.push_back(mlir_input::CreateInput(folder, targets));
  inputs.push_back(ir::CreateInput());
  inputs.push_back(llvm_input::CreateInput());
  return inputs;
}

}  // namespace kiln
