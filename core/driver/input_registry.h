#ifndef KILN_CORE_DRIVER_INPUT_REGISTRY_H_
#define KILN_CORE_DRIVER_INPUT_REGISTRY_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/input.h"
#include "kiln/v1/compiler.pb.h"

namespace kiln {

struct RecognizedFile {
  InputFile file;
  // Null if it is in no known format.
  const Input* input;
};

using RecognizedFiles = std::vector<RecognizedFile>;

class InputRegistry {
 public:
  // They are asked about a file in this order.
  explicit InputRegistry(std::vector<std::unique_ptr<Input>> inputs)
      : inputs_(std::move(inputs)) {}

  // `modules` must outlive the result.
  RecognizedFiles Recognize(
      const google::protobuf::RepeatedPtrField<v1::Module>& modules) const;

  // For a file that has no input.
  absl::Status Refuse(const InputFile& file, Diagnostics& diagnostics) const;

  // Of all inputs.
  std::string Identity(std::string_view target) const;

 private:
  std::vector<std::unique_ptr<Input>> inputs_;
};

}  // namespace kiln

#endif  // KILN_CORE_DRIVER_INPUT_REGISTRY_H_
