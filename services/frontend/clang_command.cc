#include "services/frontend/clang_command.h"

#include <unistd.h>

#include <filesystem>
#include <initializer_list>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/base/environment.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

void Add(Command& command, std::initializer_list<std::string> words) {
  command.insert(command.end(), words);
}

bool Exists(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

// Another version's bitcode may be too new, and its builtins others.
absl::StatusOr<std::string> FindClang(const FrontendOptions& frontend) {
  if (!frontend.clang.empty()) return frontend.clang;
  for (const absl::string_view folder : absl::StrSplit(
           Environment("PATH") + ":/usr/bin", ':', absl::SkipEmpty())) {
    std::string path = absl::StrCat(folder, "/clang-22");
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  return absl::UnavailableError(
      "source code needs clang 22, and there is no clang-22 on the PATH: "
      "install it, or name it with --clang");
}

fs::path SharedFolder() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored)
             .parent_path()
             .parent_path() /
         "share/kiln";
}

// Empty if there is no toolkit to use.
absl::StatusOr<fs::path> FindCudaHeaders(const FrontendOptions& frontend) {
  if (frontend.no_sdk) return fs::path();
  const Command toolkits =
      frontend.cuda_path.empty()
          ? Command{Environment("CUDA_PATH"), Environment("CUDA_HOME"),
                    "/usr/local/cuda"}
          : Command{frontend.cuda_path};
  for (const fs::path toolkit : toolkits) {
    for (const char* folder : {"include", "targets/x86_64-linux/include"}) {
      if (!toolkit.empty() && Exists(toolkit / folder / "cuda_runtime.h"))
        return toolkit / folder;
    }
  }
  if (frontend.cuda_path.empty()) return fs::path();
  return absl::InvalidArgumentError(absl::StrCat(
      "--cuda-path ", frontend.cuda_path, " has no include/cuda_runtime.h"));
}

void AddOpenCl(Command& command, const std::string& architecture,
               bool is_nvidia) {
  Add(command, {"-x", "cl"});
  if (!is_nvidia)
    return Add(command,
               {"--target=amdgcn-amd-amdhsa", "-mcpu=" + architecture});
  // The workers have AMD's built-in functions, but not these.
  Add(command, {"--target=nvptx64-nvidia-cuda", "-march=" + architecture,
                "-Wno-linker-warnings", "-Xclang", "-mlink-builtin-bitcode",
                "-Xclang", SharedFolder() / "nvptx64--nvidiacl.bc"});
}

// Either language is read in the dialect of the architecture's vendor.
absl::Status AddCudaOrHip(Command& command, const std::string& architecture,
                          bool is_nvidia, bool may_use_sdk,
                          const FrontendOptions& frontend) {
  Add(command,
      {"-x", is_nvidia ? "cuda" : "hip", "--offload-arch=" + architecture,
       "--offload-device-only", "-nogpuinc", "-std=gnu++17",
       // It would put a hash of the file's path into the module.
       "-fuse-cuid=none"});
  if (!frontend.host_triple.empty())
    command.push_back("--target=" + frontend.host_triple);
  const absl::StatusOr<fs::path> headers =
      may_use_sdk ? FindCudaHeaders(frontend) : fs::path();
  if (!headers.ok()) return headers.status();
  if (headers->empty()) {
    Add(command, {"-isystem", SharedFolder() / "include", "-include",
                  "kiln_device.cuh"});
  } else {
    Add(command, {"-isystem", *headers, "-isystem", *headers / "cccl",
                  "-include", "__clang_cuda_runtime_wrapper.h", "-Xclang",
                  "-target-sdk-version=12.9"});
  }
  return absl::OkStatus();
}

}  // namespace

std::optional<Language> LanguageOf(const std::string& path) {
  const std::string ending =
      absl::AsciiStrToLower(fs::path(path).extension().string());
  if (ending == ".cu") return Language::kCuda;
  if (ending == ".hip") return Language::kHip;
  if (ending == ".cl") return Language::kOpenCl;
  return std::nullopt;
}

absl::StatusOr<std::vector<std::string>> ClangCommand(
    Language language, const std::string& architecture,
    const v1::CompileOptions& options, const FrontendOptions& frontend) {
  const absl::StatusOr<std::string> clang = FindClang(frontend);
  if (!clang.ok()) return clang.status();
  const int level =
      options.optimization_level() == v1::OPTIMIZATION_LEVEL_UNSPECIFIED
          ? 3
          : options.optimization_level() - v1::OPTIMIZATION_LEVEL_O0;
  // Line tables give diagnostics their places, and reach the binary only if
  // asked for.
  Command command = {
      *clang,
      "-c",
      "-emit-llvm",
      absl::StrCat("-O", level),
      "-Xclang",
      "-disable-llvm-passes",
      "-nogpulib",
      options.debug_info() == v1::DEBUG_INFO_FULL ? "-g" : "-gline-tables-only",
      "-fno-caret-diagnostics",
      "-fno-color-diagnostics",
      "-Wno-unknown-cuda-version",
      "-o",
      "-"};
  // So that checkouts in different places share results.
  if (options.debug_info() <= v1::DEBUG_INFO_NONE)
    command.emplace_back("-fdebug-compilation-dir=.");
  if (options.fast_math()) command.emplace_back("-ffast-math");

  const bool is_nvidia = architecture.starts_with("sm_");
  if (is_nvidia) {
    // Any builtin passes here. The worker checks it against the request's
    // version.
    command.emplace_back("--cuda-feature=+ptx90");
    if (options.debug_info() == v1::DEBUG_INFO_FULL)
      command.emplace_back("--cuda-noopt-device-debug");
  } else {
    const v1::AmdgpuOptions& amd = options.amdgpu();
    const uint32_t wave_size = amd.wave_size() != 0 ? amd.wave_size()
                               : architecture.starts_with("gfx9") ? 64
                                                                  : 32;
    command.push_back(absl::StrCat("-D__KILN_WAVE_SIZE__=", wave_size));
    if (wave_size == 64) command.emplace_back("-mwavefrontsize64");
    if (amd.code_object_version() != 0)
      command.push_back(
          absl::StrCat("-mcode-object-version=", amd.code_object_version()));
  }
  if (language == Language::kOpenCl) {
    AddOpenCl(command, architecture, is_nvidia);
  } else if (absl::Status status = AddCudaOrHip(
                 command, architecture, is_nvidia,
                 is_nvidia && language == Language::kCuda, frontend);
             !status.ok()) {
    return status;
  }
  if (options.relocatable() && language != Language::kOpenCl)
    command.emplace_back("-fgpu-rdc");

  for (const std::string& folder : frontend.include_folders)
    Add(command, {"-I", folder});
  for (const std::string& macro : frontend.macros) Add(command, {"-D", macro});
  if (!frontend.standard.empty())
    command.push_back((language == Language::kOpenCl ? "-cl-std=" : "-std=") +
                      frontend.standard);
  return command;
}

}  // namespace kiln
