#include "services/frontend/clang_command.h"

#include <filesystem>
#include <initializer_list>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/frontend/cuda_arch.h"
#include "services/frontend/installed.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

void Add(Words& words, std::initializer_list<std::string> more) {
  words.insert(words.end(), more);
}

// The name of `folder` that is the same wherever the checkout lies: relative,
// unless it shares only the root with the current folder.
fs::path Portable(const fs::path& folder) {
  if (!folder.is_absolute()) return folder;
  std::error_code ignored;
  const fs::path here = fs::current_path(ignored).relative_path();
  const fs::path there = fs::canonical(folder, ignored).relative_path();
  if (here.empty() || there.empty() || *here.begin() != *there.begin())
    return folder;
  return there.lexically_relative(here);
}

void Rename(ClangCommand& command, const fs::path& folder,
            const fs::path& name) {
  if (name == folder || absl::StrContains(folder.string(), "=")) return;
  const auto& [from, to] =
      command.renamed_folders.emplace_back(folder / "", name / "");
  command.words.push_back(absl::StrCat("-ffile-prefix-map=", from, "=", to));
}

// Keeps the places of the checkout and of Kiln out of the IR, which is the
// cache's key. Returns the name for the file, which no flag of clang's changes.
fs::path HidePlaces(ClangCommand& command, const fs::path& file,
                    const FrontendOptions& frontend) {
  command.hides_places = true;
  command.words.emplace_back("-fdebug-compilation-dir=.");
  Rename(command, SharedFolder(), "<kiln>");
  Rename(command, command.sdk, Portable(command.sdk));
  for (const auto* folders :
       {&frontend.include_folders, &frontend.system_folders}) {
    for (const fs::path folder : *folders)
      Rename(command, folder, Portable(folder));
  }
  for (const fs::path header : frontend.forced_headers)
    Rename(command, header.parent_path(), Portable(header.parent_path()));
  const fs::path folder = Portable(file.parent_path());
  return folder == "." ? file.filename() : folder / file.filename();
}

void AddForCudaDialect(Words& words, const v1::CompileOptions& options) {
  // Any builtin passes here. The worker checks it against the request's
  // version.
  words.emplace_back("--cuda-feature=+ptx90");
  if (options.debug_info() == v1::DEBUG_INFO_FULL)
    words.emplace_back("--cuda-noopt-device-debug");
}

void AddForHipDialect(Words& words, Language language, const Chip& chip,
                      const v1::AmdgpuOptions& amd) {
  const auto& sizes = chip.architecture.wave_sizes();
  const uint32_t wave_size =
      amd.wave_size() != 0 || sizes.empty() ? amd.wave_size() : sizes[0];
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
  if (language != Language::kOpenCl &&
      amd.printf_kind() == v1::PRINTF_KIND_BUFFERED)
    words.emplace_back("-mprintf-kind=buffered");
}

void AddOpenCl(Words& words, const Chip& chip) {
  Add(words, {"-x", "cl", "--target=" + chip.target.triple()});
  if (!ReadsAsCuda(chip)) return Add(words, {"-mcpu=" + chip.name});
  Add(words, {"-march=" + chip.name, "-Wno-linker-warnings", "-Xclang",
              "-mlink-builtin-bitcode", "-Xclang",
              SharedFolder() / "nvptx64--nvidiacl.bc", "-include",
              SharedFolder() / "include/kiln_opencl_nvidia.h"});
  Add(words, {"-Xclang",
              "-cl-ext=+__opencl_c_atomic_order_acq_rel,"
              "+__opencl_c_atomic_order_seq_cst,"
              "+__opencl_c_atomic_scope_device,"
              "+__opencl_c_atomic_scope_all_devices,"
              "+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics"});
}

// Either language is read in the target's dialect.
void AddCudaOrHip(Words& words, const Chip& chip,
                  const FrontendOptions& frontend) {
  const bool as_cuda = ReadsAsCuda(chip);
  Add(words, {"-x", as_cuda ? "cuda" : "hip", "--offload-arch=" + chip.name,
              "--offload-device-only", "-nogpuinc", "-std=gnu++17",
              "-Wno-unknown-cuda-version"});
  // It chooses the function that <<<...>>> calls.
  if (as_cuda) Add(words, {"-Xclang", "-target-sdk-version=12.9"});
  // Or else a float atomic on memory that the host shares may do nothing.
  if (!as_cuda) words.emplace_back("-fatomic-fine-grained-memory");
  // shuffle-of-unset: a shuffle is often given a value that only its source
  // lane has set. LLVM would conclude that every lane takes the branch that
  // sets it.
  Add(words, {"-Xclang", "-no-enable-noundef-analysis"});
  if (!frontend.host_triple.empty())
    words.push_back("--target=" + frontend.host_triple);
}

void AddOwnHeader(Words& words, Language language, bool as_cuda) {
  Add(words, {"-isystem", SharedFolder() / "include"});
  if (as_cuda) Add(words, {"-include", "kiln_nvidia.h"});
  if (language == Language::kHip) Add(words, {"-include", "kiln_hip.h"});
  Add(words, {"-include", "kiln_device.cuh"});
  // Headers that the host shares ask for these.
  if (as_cuda || language == Language::kCuda)
    words.emplace_back("-D__CUDACC__");
}

void AddSdk(Words& words, const fs::path& headers, Language language,
            bool as_cuda) {
  // Named again, it would come before the C++ library, and break it.
  std::error_code ignored;
  if (!fs::equivalent(headers, "/usr/include", ignored))
    Add(words, {"-isystem", headers});
  Add(words, {"-idirafter", SharedFolder() / "include"});
  if (as_cuda) {
    Add(words, {"-isystem", headers / "cccl", "-include", "kiln_toolkit.cuh"});
    if (language == Language::kHip) Add(words, {"-include", "kiln_hip.h"});
  } else {
    Add(words, {"-include", "kiln_rocm.cuh"});
  }
}

// Those that nvcc's --use_fast_math replaces by intrinsics such as __expf.
void AddApproximateFunctions(Words& words, bool as_cuda) {
  words.emplace_back("-fgpu-approx-transcendentals");
  if (!as_cuda) return;
  // That flag leaves these out.
  for (const char* name : {"expf", "exp10f", "log10f", "powf", "tanf"})
    words.push_back(absl::StrCat("-D__nv_", name, "=__nv_fast_", name));
}

void AddUsersFlags(Words& words, const FrontendOptions& frontend,
                   Language language, bool as_cuda) {
  for (const std::string& folder : frontend.include_folders)
    Add(words, {"-I", folder});
  for (const std::string& name : frontend.undefined_macros)
    Add(words, {"-U", name});
  for (const std::string& macro : frontend.macros) {
    // A value for the other dialect must not replace the chip's own.
    if (!as_cuda || !IsCudaArch(macro)) Add(words, {"-D", macro});
  }
  for (const std::string& header : frontend.forced_headers)
    Add(words, {"-include", header});
  for (const std::string& warning : frontend.warnings)
    words.push_back("-W" + warning);
  if (frontend.no_warnings) words.emplace_back("-w");
  if (!frontend.standard.empty())
    words.push_back((language == Language::kOpenCl ? "-cl-std=" : "-std=") +
                    frontend.standard);
}

}  // namespace

absl::StatusOr<ClangCommand> MakeClangCommand(const std::string& path,
                                              Language language,
                                              const Chip& chip,
                                              const v1::CompileOptions& options,
                                              const FrontendOptions& frontend) {
  if (chip.target.source_dialect() == v1::SOURCE_DIALECT_UNSPECIFIED) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the target '", chip.target.name(), "' takes no source code",
        chip.target.triple().empty() ? " from this kiln: upgrade the server"
                                     : ""));
  }
  const bool as_cuda = ReadsAsCuda(chip);
  const bool is_opencl = language == Language::kOpenCl;
  const absl::StatusOr<std::string> clang = FindClang(frontend);
  if (!clang.ok()) return clang.status();
  const auto sdk = FindSdkHeaders(language, as_cuda, frontend);
  if (!sdk.ok()) return sdk.status();

  ClangCommand command = {{*clang, "-c", "-emit-llvm", "-o", "-", "-nogpulib"},
                          *sdk};
  Words& words = command.words;
  Add(words, {absl::StrCat("-O", options.optimization_level()), "-Xclang",
              "-disable-llvm-passes"});
  Add(words, {"-fno-caret-diagnostics", "-fno-color-diagnostics",
              "-fno-crash-diagnostics"});
  // Line tables give diagnostics their places, and reach the binary only if
  // asked for.
  words.emplace_back(options.debug_info() == v1::DEBUG_INFO_FULL
                         ? "-g"
                         : "-gline-tables-only");
  // The driver ignores -MF for HIP's device side.
  for (const char* word :
       {"-dependency-file", "/proc/self/fd/3", "-MT", "_", "-sys-header-deps"})
    Add(words, {"-Xclang", word});
  if (!UsesSystemHeaders(frontend)) words.emplace_back("-nostdlibinc");
  if (options.fast_math()) words.emplace_back("-ffast-math");

  if (as_cuda) {
    AddForCudaDialect(words, options);
  } else {
    AddForHipDialect(words, language, chip, options.amdgpu());
  }
  if (frontend.approximates_functions && !is_opencl)
    AddApproximateFunctions(words, as_cuda);
  // Before an SDK's, as with nvcc.
  for (const std::string& folder : frontend.system_folders)
    Add(words, {"-isystem", folder});
  if (is_opencl) {
    AddOpenCl(words, chip);
  } else {
    AddCudaOrHip(words, chip, frontend);
    if (sdk->empty()) {
      AddOwnHeader(words, language, as_cuda);
    } else {
      AddSdk(words, *sdk, language, as_cuda);
    }
  }
  AddUsersFlags(words, frontend, language, as_cuda);

  std::string file = options.debug_info() <= v1::DEBUG_INFO_NONE
                         ? HidePlaces(command, path, frontend).string()
                         : path;
  if (!is_opencl) words.emplace_back("-fuse-cuid=none");
  if (!is_opencl && options.relocatable()) words.emplace_back("-fgpu-rdc");
  // clang would read these as a flag, and as a file of flags.
  if (file.starts_with('-') || file.starts_with('@')) file.insert(0, "./");
  words.push_back(std::move(file));
  return command;
}

ClangCommand ClangCommand::With(
    std::initializer_list<std::string> flags) const {
  ClangCommand command = *this;
  command.words.insert(command.words.end() - 1, flags);
  return command;
}

}  // namespace kiln
