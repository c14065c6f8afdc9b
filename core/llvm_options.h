#ifndef KILN_CORE_LLVM_OPTIONS_H_
#define KILN_CORE_LLVM_OPTIONS_H_

#include <string_view>
#include <vector>

namespace llvm::cl {
class Option;
}  // namespace llvm::cl

namespace kiln {

// Sets LLVM's global command-line options, and puts them back to their defaults
// when it is destroyed. Some settings have no other interface.
class ScopedLlvmOptions {
 public:
  ScopedLlvmOptions() = default;
  ScopedLlvmOptions(const ScopedLlvmOptions&) = delete;
  ScopedLlvmOptions& operator=(const ScopedLlvmOptions&) = delete;
  ~ScopedLlvmOptions();

  // Both are constants of the program, never a user's text: it is a fatal error
  // if LLVM does not know them.
  void Set(std::string_view name, std::string_view value);

 private:
  std::vector<llvm::cl::Option*> changed_;
};

}  // namespace kiln

#endif  // KILN_CORE_LLVM_OPTIONS_H_
