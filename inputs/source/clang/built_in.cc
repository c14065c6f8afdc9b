#include "inputs/source/clang/built_in.h"

#include <string>

#include "inputs/source/clang/arguments.h"

namespace kiln::source {
namespace {

// For each file its name, size and content, each followed by a NUL.
constexpr unsigned char kFiles[] = {
#embed "built_in.dat"
};

}  // namespace

const Tree<std::string_view>& BuiltInFiles() {
  static const auto& files = *[] {
    auto* tree = new Tree<std::string_view>;
    std::string_view rest(reinterpret_cast<const char*>(kFiles), sizeof kFiles);
    const auto take = [&](size_t size) {
      const std::string_view field = rest.substr(0, size);
      rest.remove_prefix(size + 1);
      return field;
    };
    while (!rest.empty()) {
      const std::string name(take(rest.find('\0')));
      const size_t size = std::stoul(std::string(take(rest.find('\0'))));
      tree->emplace(kBuiltIn + ("/" + name), take(size));
    }
    return tree;
  }();
  return files;
}

}  // namespace kiln::source
