#include "core/llvm_options.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ErrorHandling.h"

namespace kiln {

ScopedLlvmOptions::~ScopedLlvmOptions() {
  for (llvm::cl::Option* option : changed_) option->reset();
}

void ScopedLlvmOptions::Set(std::string_view name, std::string_view value) {
  llvm::cl::Option* option = llvm::cl::getRegisteredOptions().lookup(name);
  if (option == nullptr || option->addOccurrence(0, name, value)) {
    llvm::reportFatalInternalError("LLVM refuses the option " +
                                   llvm::Twine(name));
  }
  changed_.push_back(option);
}

}  // namespace kiln
