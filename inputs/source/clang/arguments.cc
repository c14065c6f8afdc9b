#include "inputs/source/clang/arguments.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "inputs/source/clang/cuda_arch.h"

namespace kiln::source {
namespace {

using Words = std::vector<std::string>;

void Add(Words& words, std::initializer_list<std::string> more) {
  words.insert(words.end(), more);
}

std::string BuiltIn(const char* name) {
  return absl::StrCat(kBuiltIn, "/", name);
}

void Include(Words& words, const char* header) {
  Add(words, {"-include", BuiltIn("include/") + header});
}

void AddForCudaDialect(Words& words, const v1::CompileOptions& options) {
  // Any builtin passes here. The target checks it against the request's
  // version.
  words.emplace_back("--cuda-feature=+ptx90");
  if (options.debug_info() == v1::DEBUG_INFO_FULL)
    words.emplace_back("--cuda-noopt-device-debug");
}

void AddForHipDialect(Words& words, const FrontendJob& job) {
  const v1::AmdgpuOptions& amd = job.options().amdgpu();
  const uint32_t wave_size =
      amd.wave_size() != 0 ? amd.wave_size() : job.default_wave_size();
  // clang no longer defines these, and ROCm's headers before 7 need them.
  for (const char* macro :
       {"-D__AMDGCN_WAVEFRONT_SIZE=", "-D__AMDGCN_WAVEFRONT_SIZE__="})
    words.push_back(absl::StrCat(macro, wave_size));
  if (wave_size == 64) words.emplace_back("-mwavefrontsize64");
  if (amd.code_object_version() != 0) {
    words.push_back(
        absl::StrCat("-mcode-object-version=", amd.code_object_version()));
  }
  // In HIP it is clang that expands printf.
  if (!IsOpenCl(job) && amd.printf_kind() == v1::PRINTF_KIND_BUFFERED)
    words.emplace_back("-mprintf-kind=buffered");
}

void AddOpenCl(Words& words, const FrontendJob& job) {
  Add(words, {"-x", "cl", "--target=" + job.triple()});
  if (!ReadsAsCuda(job)) return Add(words, {"-mcpu=" + job.architecture()});
  Add(words,
      {"-march=" + job.architecture(), "-Wno-linker-warnings", "-Xclang",
       "-mlink-builtin-bitcode", "-Xclang", BuiltIn("nvptx64--nvidiacl.bc")});
  Include(words, "kiln_opencl_nvidia.h");
  Add(words, {"-Xclang",
              "-cl-ext=+__opencl_c_atomic_order_acq_rel,"
              "+__opencl_c_atomic_order_seq_cst,"
              "+__opencl_c_atomic_scope_device,"
              "+__opencl_c_atomic_scope_all_devices,"
              "+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics"});
}

// Either language is read in the target's dialect.
void AddCudaOrHip(Words& words, const FrontendJob& job) {
  const bool as_cuda = ReadsAsCuda(job);
  Add(words, {"-x", as_cuda ? "cuda" : "hip",
              "--offload-arch=" + job.architecture(), "--offload-device-only",
              "-nogpuinc", "-std=gnu++17", "-fuse-cuid=none"});
  if (job.options().relocatable()) words.emplace_back("-fgpu-rdc");
  // It chooses the function that <<<...>>> calls.
  if (as_cuda) Add(words, {"-Xclang", "-target-sdk-version=12.9"});
  // For any version from 3.6, clang adapts the C++ library to the device.
  if (!as_cuda) words.emplace_back("--hip-version=6.0");
  // Or else a float atomic on memory that the host shares may do nothing.
  if (!as_cuda) words.emplace_back("-fatomic-fine-grained-memory");
  // shuffle-of-unset: a shuffle is often given a value that only its source
  // lane has set. LLVM would conclude that every lane takes the branch that
  // sets it.
  Add(words, {"-Xclang", "-no-enable-noundef-analysis"});
  if (!job.host_triple().empty())
    words.push_back("--target=" + job.host_triple());
}

void AddOwnHeader(Words& words, const FrontendJob& job) {
  Add(words, {"-isystem", BuiltIn("include")});
  if (ReadsAsCuda(job)) Include(words, "kiln_nvidia.h");
  if (job.language() == v1::LANGUAGE_HIP) Include(words, "kiln_hip.h");
  Include(words, "kiln_device.cuh");
  // Headers that the host shares ask for these.
  if (ReadsAsCuda(job) || job.language() == v1::LANGUAGE_CUDA)
    words.emplace_back("-D__CUDACC__");
}

void AddSdk(Words& words, const FrontendJob& job) {
  // Named again, it would come before the C++ library, and break it.
  if (job.sdk() != "/usr/include") Add(words, {"-isystem", job.sdk()});
  Add(words, {"-idirafter", BuiltIn("include")});
  if (!ReadsAsCuda(job)) return Include(words, "kiln_rocm.cuh");
  Add(words, {"-isystem", job.sdk() + "/cccl"});
  Include(words, "kiln_toolkit.cuh");
  if (job.language() == v1::LANGUAGE_HIP) Include(words, "kiln_hip.h");
}

// Those that nvcc's --use_fast_math replaces by intrinsics such as __expf.
void AddApproximateFunctions(Words& words, bool as_cuda) {
  words.emplace_back("-fgpu-approx-transcendentals");
  if (!as_cuda) return;
  // That flag leaves these out.
  for (const char* name : {"expf", "exp10f", "log10f", "powf", "tanf"})
    words.push_back(absl::StrCat("-D__nv_", name, "=__nv_fast_", name));
}

void AddUsersFlags(Words& words, const FrontendJob& job) {
  for (const std::string& folder : job.include_folders())
    Add(words, {"-I", folder});
  for (const std::string& name : job.undefined_macros())
    Add(words, {"-U", name});
  for (const std::string& warning : job.warnings())
    words.push_back("-W" + warning);
  if (job.no_warnings()) words.emplace_back("-w");
  if (!job.standard().empty())
    words.push_back((IsOpenCl(job) ? "-cl-std=" : "-std=") + job.standard());
  words.push_back("-fdebug-compilation-dir=" + job.current_folder());
  words.push_back("-fcoverage-compilation-dir=" + job.current_folder());
  for (const auto& each : job.renamed_folders()) {
    words.push_back(
        absl::StrCat("-ffile-prefix-map=", each.folder(), "=", each.name()));
  }
}

}  // namespace

Words DriverArguments(const FrontendJob& job) {
  const v1::CompileOptions& options = job.options();
  Words words = {"-c", "-emit-llvm", "-o", "-", "-nogpulib"};
  // Nothing that is installed of clang or of an SDK is to count.
  Add(words, {"--no-default-config", "-resource-dir", BuiltIn("clang"),
              "--cuda-path=" + BuiltIn("none"),
              "--rocm-path=" + BuiltIn("none"), "-Qunused-arguments"});
  Add(words, {absl::StrCat("-O", options.optimization_level()), "-Xclang",
              "-disable-llvm-passes"});
  // Line tables give diagnostics their places, and reach the binary only if
  // asked for.
  words.emplace_back(options.debug_info() == v1::DEBUG_INFO_FULL
                         ? "-g"
                         : "-gline-tables-only");
  if (!job.system_headers()) words.emplace_back("-nostdlibinc");
  if (options.fast_math()) words.emplace_back("-ffast-math");
  if (ReadsAsCuda(job)) {
    AddForCudaDialect(words, options);
  } else {
    AddForHipDialect(words, job);
  }
  // Before an SDK's, as with nvcc.
  for (const std::string& folder : job.system_folders())
    Add(words, {"-isystem", folder});
  if (IsOpenCl(job)) {
    AddOpenCl(words, job);
  } else {
    if (job.approximate_functions())
      AddApproximateFunctions(words, ReadsAsCuda(job));
    AddCudaOrHip(words, job);
    job.sdk().empty() ? AddOwnHeader(words, job) : AddSdk(words, job);
  }
  AddUsersFlags(words, job);
  return words;
}

bool IsInstalled(const FrontendJob& job, std::string_view file) {
  namespace fs = std::filesystem;
  const std::string name = fs::path(file).lexically_normal();
  const auto holds_it = [&](const fs::path& folder) {
    return !folder.empty() &&
           name.starts_with((folder / "").lexically_normal().string());
  };
  return holds_it(kBuiltIn) || holds_it(job.sdk()) ||
         holds_it("/usr/include") || holds_it("/usr/local/include");
}

std::string NameOfMacro(std::string_view macro) {
  const std::string_view name = macro.substr(0, macro.find_first_of("=("));
  const auto is_in_name = [](char each) {
    return absl::ascii_isalnum(each) || each == '_';
  };
  return std::string(std::ranges::all_of(name, is_in_name) ? name : "");
}

bool IsLateMacro(std::string_view macro) {
  const std::string name = NameOfMacro(macro);
  return !name.empty() && name != "NDEBUG" && !absl::StrContains(name, '_') &&
         macro.find_first_of("\\\r\n") == std::string_view::npos;
}

Words MacrosOf(const FrontendJob& job) {
  Words macros(job.macros().begin(), job.macros().end());
  // A value for the other dialect must not replace the chip's own.
  if (ReadsAsCuda(job)) std::erase_if(macros, IsCudaArch);
  return macros;
}

}  // namespace kiln::source
