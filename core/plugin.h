// The entry point of a target plugin. A plugin is a shared object, built with
// kiln_plugin() from //build:plugin.bzl, that holds one line of
//
//   KILN_PLUGIN(CreateMyTarget)

#ifndef KILN_CORE_PLUGIN_H_
#define KILN_CORE_PLUGIN_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "core/target.h"
#include "llvm/Config/llvm-config.h"

namespace kiln {

// Raised with each change to the binary interface of core's headers.
inline constexpr uint32_t kPluginInterfaceVersion = 4;

struct PluginContext {
  // For the plugin's own files: its path without the extension.
  std::filesystem::path data_folder;
  // The programs that the operator has offered as assemblers, by name.
  std::map<std::string, std::filesystem::path> assemblers;
  // The one of them for jobs that name none; empty for the plugin's own.
  std::string default_assembler;
};

// The first two fields keep their places for ever: they are read to decide
// whether the rest can be trusted.
struct PluginInfo {
  uint32_t interface_version;
  const char* llvm_version;
  absl::StatusOr<std::unique_ptr<Target>> (*create)(const PluginContext&);
};

inline constexpr char kPluginEntryPoint[] = "KilnPluginInfo";

}  // namespace kiln

#define KILN_PLUGIN(create_target)                                            \
  extern "C" __attribute__((visibility("default"))) const ::kiln::PluginInfo* \
  KilnPluginInfo() {                                                          \
    static constexpr ::kiln::PluginInfo kInfo = {                             \
        ::kiln::kPluginInterfaceVersion, LLVM_VERSION_STRING, create_target}; \
    return &kInfo;                                                            \
  }

#endif  // KILN_CORE_PLUGIN_H_
