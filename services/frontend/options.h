#ifndef KILN_SERVICES_FRONTEND_OPTIONS_H_
#define KILN_SERVICES_FRONTEND_OPTIONS_H_

#include <string>
#include <vector>

namespace kiln {

// For clang. The other choices follow from the request's options.
struct FrontendOptions {
  // Empty: clang-22, beside this program, on the PATH or in /usr/bin.
  std::string clang;

  std::vector<std::string> include_folders;
  // As NAME or NAME=VALUE.
  std::vector<std::string> macros;
  // Such as "c++20" or "CL2.0".
  std::string standard;
  // Of the program that launches a CUDA or HIP kernel, whose types it shares.
  std::string host_triple;

  // The SDKs. Empty: the one that is installed, if any, unless `no_sdk`.
  std::string cuda_path;
  std::string rocm_path;
  bool no_sdk = false;
  // Neither an SDK nor the C and C++ libraries' headers are looked for.
  bool no_system_headers = false;
};

}  // namespace kiln

#endif  // KILN_SERVICES_FRONTEND_OPTIONS_H_
