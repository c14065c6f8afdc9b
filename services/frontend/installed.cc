#include "services/frontend/installed.h"

#include <unistd.h>

#include <system_error>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/base/environment.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

struct Sdk {
  Language language;
  const char* flag;
  std::string named;
  const char* landmark;
  std::vector<std::string> usual_places;
};

Sdk SdkOf(bool as_cuda, const FrontendOptions& frontend) {
  if (as_cuda) {
    return {v1::LANGUAGE_CUDA,
            "--cuda-path",
            frontend.cuda_path,
            "cuda_runtime.h",
            {Environment("CUDA_PATH"), Environment("CUDA_HOME"),
             "/usr/local/cuda", "/opt/cuda", "/usr"}};
  }
  return {
      v1::LANGUAGE_HIP,
      "--rocm-path",
      frontend.rocm_path,
      "hip/hip_runtime.h",
      {Environment("ROCM_PATH"), Environment("HIP_PATH"), "/opt/rocm", "/usr"}};
}

fs::path HeadersIn(const fs::path& root, const Sdk& sdk) {
  if (root.empty()) return {};
  // The second is conda's layout.
  for (const char* folder : {"include", "targets/x86_64-linux/include"}) {
    if (access((root / folder / sdk.landmark).c_str(), F_OK) == 0)
      return root / folder;
  }
  return {};
}

}  // namespace

fs::path LibraryFolder() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored)
             .parent_path()
             .parent_path() /
         "lib/kiln";
}

bool UsesSystemHeaders(const FrontendOptions& frontend) {
  return !frontend.no_system_headers &&
         (frontend.host_triple.empty() ||
          absl::StrContains(frontend.host_triple, "linux"));
}

absl::StatusOr<fs::path> FindSdkHeaders(Language language, bool as_cuda,
                                        const FrontendOptions& frontend) {
  if (frontend.no_sdk || language == v1::LANGUAGE_OPENCL) return fs::path();
  const Sdk sdk = SdkOf(as_cuda, frontend);
  if (!sdk.named.empty()) {
    fs::path headers = HeadersIn(sdk.named, sdk);
    if (headers.empty()) {
      return absl::InvalidArgumentError(absl::StrCat(
          sdk.flag, " ", sdk.named, " has no include/", sdk.landmark));
    }
    if (!as_cuda && language == v1::LANGUAGE_CUDA) {
      return absl::InvalidArgumentError(
          "a .cu file is CUDA, with warps of 32 lanes, and ROCm's headers "
          "would make it HIP: leave out --rocm-path, or name the file .hip");
    }
    return headers;
  }
  // An SDK lacks the other language's names, and needs its host's C++ library.
  if (language != sdk.language || !UsesSystemHeaders(frontend))
    return fs::path();
  for (const std::string& place : sdk.usual_places) {
    if (fs::path headers = HeadersIn(place, sdk); !headers.empty())
      return headers;
  }
  return fs::path();
}

}  // namespace kiln
