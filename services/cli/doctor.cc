#include "services/cli/doctor.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "services/base/text.h"
#include "services/frontend/frontend.h"
#include "services/frontend/installed.h"
#include "services/launch/diagnosis.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// It needs the device library, the code generator and the assembler.
constexpr char kKilnIr[] = R"(
  functions {
    name: "probe"
    kernel: true
    parameters { name: "p" type { pointer: SPACE_GLOBAL } }
    parameters { name: "x" type { scalar: SCALAR_F32 } }
    blocks { name: "entry" operations: [
      { result: "y" op: OP_EXP args: "x" },
      { op: OP_STORE args: ["p", "y"] },
      { op: OP_RETURN }
    ] }
  })";
constexpr char kMlir[] =
    "gpu.module @m { gpu.func @k() kernel { gpu.return } }";

// Its first error, if any.
template <typename Response>
absl::Status StatusOf(const absl::StatusOr<Response>& response) {
  if (!response.ok()) return response.status();
  for (const v1::Diagnostic& diagnostic : response->diagnostics()) {
    if (diagnostic.severity() == v1::SEVERITY_ERROR)
      return absl::UnknownError(diagnostic.message());
  }
  return absl::OkStatus();
}

// The first number in `text`, or 0.
int LeadingNumber(const std::string& text) {
  int number = 0;
  return absl::SimpleAtoi(text.substr(0, text.find_first_not_of("0123456789")),
                          &number)
             ? number
             : 0;
}

// On an empty file.
absl::Status TryClang() {
  worker::v1::FrontendJob job;
  job.set_language(v1::LANGUAGE_OPENCL);
  job.set_file("doctor.cl");
  job.set_architecture("gfx942");
  job.set_triple("amdgcn-amd-amdhsa");
  job.set_dialect(v1::SOURCE_DIALECT_HIP);
  const auto translation = Translate(job, {.disabled = true}, {});
  if (!translation.ok()) return translation.status();
  return StatusOf(absl::StatusOr<v1::CompileResult>(translation->result()));
}

class Doctor {
 public:
  Doctor(const DoctorFlags& flags, const Endpoint& endpoint, Console& console)
      : flags_(flags), endpoint_(endpoint), console_(console) {}

  ExitStatus Run() {
    CheckService();
    CheckFrontEnd();
    for (const launch::Finding& finding :
         launch::Diagnose(flags_.endpoint, flags_.toolchains))
      Say(finding.is_fine ? "ok" : "missing", "kiln-launch", finding.text);
    CheckDrivers();
    return status_;
  }

 private:
  void Say(const char* verdict, absl::string_view topic,
           absl::string_view text) {
    status_ = std::max(status_, console_.Print(absl::StrFormat(
                                    "%-8s %-14s %s\n", verdict,
                                    Printable(topic), Printable(text))));
  }
  void Found(absl::string_view topic, absl::string_view text) {
    Say("ok", topic, text);
  }
  void Missing(absl::string_view topic, absl::string_view text) {
    Say("missing", topic, text);
  }
  void Broken(absl::string_view topic, const absl::Status& status) {
    Say("BROKEN", topic,
        absl::StrCat(status.message(),
                     flags_.endpoint.server.empty() ? "; reinstall Kiln" : ""));
    status_ = ExitStatus::kServiceFailed;
  }

  absl::StatusOr<v1::CompileResult> Compile(const char* module,
                                            const std::string& architecture) {
    v1::CompileRequest request;
    request.mutable_module()->set_data(module);
    request.add_architectures(architecture);
    request.set_no_cache(true);
    const auto response = endpoint_.Compile(request);
    if (!response.ok()) return response.status();
    return response->results(0);
  }

  void CheckService() {
    const char* topic = flags_.endpoint.server.empty() ? "worker" : "server";
    const auto listing = endpoint_.ListTargets();
    if (!listing.ok()) return Broken(topic, listing.status());
    std::string text =
        flags_.endpoint.server.empty() ? "" : flags_.endpoint.server + ": ";
    for (const v1::Component& each : listing->toolchain().components())
      absl::StrAppend(&text, each.name(), " ", each.version(), ", ");
    Found(topic, text + "fingerprint " + listing->toolchain().fingerprint());
    for (const std::string name : {"amdgpu", "nvptx"}) {
      const auto target =
          std::ranges::find(listing->targets(), name, &v1::Target::name);
      if (target == listing->targets().end()) {
        Broken(name, absl::NotFoundError("the plugin is missing"));
      } else {
        CheckTarget(*target);
      }
    }
    if (!working_architecture_.empty()) {
      const absl::Status mlir = StatusOf(Compile(kMlir, working_architecture_));
      mlir.ok() ? Found("MLIR", "compiles") : Missing("MLIR", mlir.message());
    }
    const auto status = endpoint_.GetStatus();
    if (!status.ok()) return Broken(topic, status.status());
    CheckSandbox(status->workers());
    if (flags_.endpoint.server.empty()) CheckCacheFolder();
  }

  void CheckTarget(const v1::Target& target) {
    const auto chosen = std::ranges::find_if(
        target.architectures(), [](const v1::Architecture& each) {
          return each.machine_code() && each.device_libraries();
        });
    if (chosen == target.architectures().end()) {
      return Broken(target.name(),
                    absl::NotFoundError("its device libraries are missing"));
    }
    const auto result = Compile(kKilnIr, chosen->name());
    if (const absl::Status status = StatusOf(result); !status.ok())
      return Broken(target.name(), status);
    working_architecture_ = chosen->name();
    Found(target.name(),
          absl::StrCat("compiles for ", chosen->name(), ", one of ",
                       target.architectures_size(), " architectures"));
    if (target.name() != "nvptx") return;

    oldest_nvidia_driver_ = result->oldest_driver();
    v1::PackRequest request;
    request.set_container(v1::CONTAINER_FATBIN);
    request.set_no_cache(true);
    v1::Image& image = *request.add_images();
    image.set_architecture(chosen->name());
    image.set_kind(v1::ARTIFACT_KIND_BINARY);
    image.set_data(result->artifacts(0).data());
    const absl::Status packed = StatusOf(endpoint_.Pack(request));
    packed.ok() ? Found("nvFatbin", "makes fatbins")
                : Missing("nvFatbin", packed.message());
  }

  void CheckSandbox(const v1::WorkerStatus& workers) {
    if (workers.missing_sandbox().empty())
      return Found("sandbox", "Landlock and seccomp");
    Missing("sandbox",
            absl::StrCat("the kernel lacks ",
                         absl::StrJoin(workers.missing_sandbox(), " and "),
                         ": compile only modules that you trust, or use Linux "
                         "5.13 or later with both enabled"));
  }

  void CheckCacheFolder() {
    const fs::path& folder = flags_.endpoint.cache.folder;
    if (folder.empty())
      return Missing("cache", "no folder: set KILN_CACHE_DIR or HOME");
    std::error_code ignored;
    fs::path nearest = fs::absolute(folder, ignored);
    while (!fs::exists(nearest, ignored) && nearest.has_relative_path())
      nearest = nearest.parent_path();
    if (access((nearest / ".").c_str(), W_OK) == 0)
      return Found("cache", folder.string());
    Missing("cache", absl::StrCat("cannot write to ", folder.string(),
                                  ": set KILN_CACHE_DIR to another folder"));
  }

  void CheckFrontEnd() {
    const absl::Status clang = TryClang();
    clang.ok() ? Found("clang", "reads source code")
               : Missing("clang", clang.message());
    CheckSdk(
        "CUDA headers", v1::LANGUAGE_CUDA,
        "only kernels that use CUB, textures and the like need them: install "
        "a CUDA toolkit, or set CUDA_PATH");
    CheckSdk("HIP headers", v1::LANGUAGE_HIP,
             "only kernels that use ROCm's own headers need them: install "
             "ROCm, or set ROCM_PATH");
  }

  void CheckSdk(const char* topic, Language language, const char* advice) {
    const fs::path headers =
        FindSdkHeaders(language, language == v1::LANGUAGE_CUDA, {})
            .value_or("");
    headers.empty() ? Missing(topic, advice) : Found(topic, headers.string());
  }

  void CheckDrivers() {
    constexpr char kNotNeeded[] = "only running a kernel needs it";
    std::string version;
    std::ifstream("/sys/module/nvidia/version") >> version;
    // As in "CUDA 13.0 (driver 580)".
    const int needed = LeadingNumber(
        oldest_nvidia_driver_.substr(oldest_nvidia_driver_.rfind(' ') + 1));
    if (version.empty()) {
      Missing("NVIDIA driver", kNotNeeded);
    } else if (LeadingNumber(version) < needed) {
      Missing("NVIDIA driver",
              absl::StrCat(version, " cannot load cubins that need ",
                           oldest_nvidia_driver_,
                           ": upgrade it, or name an older ptxas with --ptxas "
                           "and --default-assembler"));
    } else {
      Found("NVIDIA driver", version);
    }
    access("/dev/kfd", F_OK) == 0 ? Found("AMD driver", "/dev/kfd")
                                  : Missing("AMD driver", kNotNeeded);
  }

  const DoctorFlags& flags_;
  const Endpoint& endpoint_;
  Console& console_;
  ExitStatus status_ = ExitStatus::kDone;
  std::string working_architecture_;
  std::string oldest_nvidia_driver_;
};

}  // namespace

void DefineFlags(CLI::App& command, DoctorFlags& flags) {
  command
      .add_option(
          "--toolchain", flags.toolchains,
          "A compiler to check for kiln-launch (default: nvcc and hipcc)")
      ->type_name("PATH")
      ->allow_extra_args(false);
  AddEndpointFlags(command, flags.endpoint);
}

ExitStatus Run(const DoctorFlags& flags, const Endpoint& endpoint,
               Console& console) {
  return Doctor(flags, endpoint, console).Run();
}

}  // namespace kiln
