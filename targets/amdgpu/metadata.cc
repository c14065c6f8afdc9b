#include "targets/amdgpu/metadata.h"

#include <cstdint>
#include <vector>

#include "llvm/BinaryFormat/MsgPackReader.h"

namespace kiln::amdgpu {

bool IsSoundMetadata(llvm::StringRef note) {
  using llvm::msgpack::Type;
  struct Container {
    uint64_t values_left;
    bool is_map;
  };
  std::vector<Container> open = {{1, false}};
  llvm::msgpack::Reader reader(note);
  while (!open.empty()) {
    llvm::msgpack::Object value;
    if (!llvm::expectedToOptional(reader.read(value)).value_or(false))
      return false;
    const bool is_key = open.back().is_map && open.back().values_left % 2 == 0;
    if (is_key && value.Kind != Type::String) return false;
    --open.back().values_left;
    if (value.Kind == Type::Map)
      open.push_back({2 * uint64_t{value.Length}, true});
    if (value.Kind == Type::Array) open.push_back({value.Length, false});
    while (!open.empty() && open.back().values_left == 0) open.pop_back();
  }
  return true;
}

}  // namespace kiln::amdgpu
