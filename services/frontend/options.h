#ifndef KILN_SERVICES_FRONTEND_OPTIONS_H_
#define KILN_SERVICES_FRONTEND_OPTIONS_H_

#include <string>
#include <vector>

namespace kiln {

// For clang. The other choices follow from the request's options.
struct FrontendOptions {
  std::vector<std::string> include_folders;
  std::vector<std::string> system_folders;
  // Read before the source.
  std::vector<std::string> forced_headers;
  // The first are undefined, and then the second, as NAME or NAME=VALUE,
  // defined.
  std::vector<std::string> undefined_macros;
  std::vector<std::string> macros;
  // What follows each -W.
  std::vector<std::string> warnings;
  bool no_warnings = false;
  // Functions such as expf become the chip's approximate instructions.
  bool approximates_functions = false;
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
