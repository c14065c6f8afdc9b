#include "targets/nvptx/fatbin.h"

#include <dlfcn.h>

#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/identity.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "nvFatbin.h"
#include "targets/nvptx/cubin.h"
#include "targets/nvptx/ptx_text.h"

namespace kiln::nvptx {
namespace {

#define KILN_FATBIN_CALL(library, function) \
  reinterpret_cast<decltype(&(function))>(dlsym(library, #function))

// "90a" for sm_90a.
std::string NumberOf(std::string_view architecture) {
  return llvm::StringRef(architecture).split('_').second.str();
}

absl::Status Refuse(const v1::Image& image, std::string_view why,
                    Diagnostics& diagnostics) {
  return diagnostics.Error(
      codes::kInvalidBinary,
      Format("the image for {0} cannot go into a fatbin: {1}",
             image.architecture(), why));
}

absl::Status Add(void* library, nvFatbinHandle fatbin, const v1::Image& image,
                 Diagnostics& diagnostics) {
  const std::string& data = image.data();
  nvFatbinResult result = NVFATBIN_SUCCESS;
  if (image.kind() == v1::ARTIFACT_KIND_ASSEMBLY) {
    // PTX may be for an earlier architecture than was compiled of it.
    const std::string_view target = TargetOfPtx(data);
    if (target.empty()) return Refuse(image, "it is not PTX", diagnostics);
    result = KILN_FATBIN_CALL(library, nvFatbinAddPTX)(
        fatbin, data.c_str(), data.size(), NumberOf(target).c_str(), "", "");
  } else if (image.kind() == v1::ARTIFACT_KIND_BINARY ||
             image.kind() == v1::ARTIFACT_KIND_OBJECT) {
    // The library trusts what it reads.
    const absl::StatusOr<Cubin> cubin = ParseCubin(data);
    if (!cubin.ok())
      return Refuse(image, std::string(cubin.status().message()), diagnostics);
    if (image.architecture() != cubin->architecture &&
        image.architecture() != cubin->architecture + "f") {
      return Refuse(image, "it is for " + cubin->architecture, diagnostics);
    }
    result = KILN_FATBIN_CALL(library, nvFatbinAddCubin)(
        fatbin, data.data(), data.size(),
        NumberOf(image.architecture()).c_str(), "");
  } else {
    return diagnostics.Error(codes::kInvalidOption,
                             "a fatbin holds machine code and PTX, not IR");
  }
  if (result == NVFATBIN_SUCCESS) return absl::OkStatus();
  return Refuse(image,
                KILN_FATBIN_CALL(library, nvFatbinGetErrorString)(result),
                diagnostics);
}

class FatbinPacker final : public Packer {
 public:
  explicit FatbinPacker(std::filesystem::path library)
      : library_(std::move(library)) {
    // What the library needs of the system is out of a sandbox's reach.
    for (const char* name : {"libdl.so.2", "libpthread.so.0"})
      dlopen(name, RTLD_LAZY);
  }

  v1::Container container() const override { return v1::CONTAINER_FATBIN; }
  std::string_view extension() const override { return "fatbin"; }

  // Its absence is an error only for who wants a fatbin.
  std::string Identity() const override {
    return IdentifyFile(library_).value_or("");
  }

  absl::StatusOr<std::string> Pack(std::span<const v1::Image> images,
                                   Diagnostics& diagnostics) const override {
    if (std::error_code ignored; !std::filesystem::exists(library_, ignored)) {
      return diagnostics.Error(
          codes::kNotInstalled,
          "a fatbin needs NVIDIA's nvFatbin library, which its licence keeps "
          "out of Kiln's packages: run kiln-install-nvfatbin, on the server if "
          "there is one");
    }
    void* library = dlopen(library_.c_str(), RTLD_LAZY);
    if (library == nullptr) {
      // NOLINTNEXTLINE(concurrency-mt-unsafe): a worker runs one job at a time.
      return absl::InternalError(
          Format("cannot load nvFatbin: {0}", dlerror()));
    }
    // Its compression would need a newer driver than some images do.
    const char* options[] = {"-64", "-cuda", "-host=linux", "-compress=false"};
    nvFatbinHandle fatbin = nullptr;
    if (KILN_FATBIN_CALL(library, nvFatbinCreate)(
            &fatbin, options, std::size(options)) != NVFATBIN_SUCCESS) {
      return absl::InternalError("cannot start nvFatbin");
    }
    const absl::Cleanup destroy = [&] {
      KILN_FATBIN_CALL(library, nvFatbinDestroy)(&fatbin);
    };
    for (const v1::Image& image : images)
      KILN_RETURN_IF_ERROR(Add(library, fatbin, image, diagnostics));

    size_t size = 0;
    KILN_FATBIN_CALL(library, nvFatbinSize)(fatbin, &size);
    std::string data(size, '\0');
    if (size == 0 || KILN_FATBIN_CALL(library, nvFatbinGet)(
                         fatbin, data.data()) != NVFATBIN_SUCCESS) {
      return absl::InternalError("nvFatbin made no fatbin");
    }
    return data;
  }

 private:
  std::filesystem::path library_;
};

}  // namespace

std::unique_ptr<Packer> CreateFatbinPacker(std::filesystem::path library) {
  return std::make_unique<FatbinPacker>(std::move(library));
}

}  // namespace kiln::nvptx
