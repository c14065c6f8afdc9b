#include "core/driver/input_registry.h"

#include <algorithm>

#include "core/text.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln {

RecognizedFiles InputRegistry::Recognize(
    const google::protobuf::RepeatedPtrField<v1::Module>& modules) const {
  RecognizedFiles files;
  for (const v1::Module& module : modules) {
    InputFile file(module);
    const auto found = std::ranges::find_if(
        inputs_, [&](const auto& input) { return input->Recognizes(file); });
    files.push_back(
        {std::move(file), found == inputs_.end() ? nullptr : found->get()});
  }
  return files;
}

absl::Status InputRegistry::Refuse(const InputFile& file,
                                   Diagnostics& diagnostics) const {
  const llvm::StringRef data = file.data();
  if (data.ltrim().empty()) {
    return diagnostics.Error(codes::kEmptyModule, "the file is empty",
                             {file.name()});
  }
  std::vector<llvm::StringRef> names;
  names.reserve(inputs_.size());
  for (const auto& input : inputs_) names.emplace_back(input->name());
  llvm::sort(names);
  return diagnostics.Error(
      codes::kUnknownFormat,
      Format("the file is {0}in none of the formats that Kiln compiles: {1}",
             data.starts_with("\177ELF") ? "an ELF binary, and " : "",
             llvm::join(names, ", ")),
      {file.name()});
}

std::string InputRegistry::Identity(std::string_view target) const {
  std::string identity;
  for (const auto& input : inputs_) identity += input->Identity(target) + "\n";
  return identity;
}

}  // namespace kiln
