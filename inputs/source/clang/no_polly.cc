// Debian's clang sets up Polly even if no pass is to run, and Kiln has no
// Polly.

#include "llvm/Plugins/PassPlugin.h"

// NOLINTNEXTLINE(readability-identifier-naming)
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](llvm::PassBuilder&) {}};
}
