#include "targets/nvptx/inspect/inspector.h"

#include <utility>

#include "core/status_macros.h"
#include "llvm/BinaryFormat/ELF.h"
#include "targets/nvptx/cubin.h"
#include "targets/nvptx/inspect/fatbin_reader.h"
#include "targets/nvptx/inspect/occupancy.h"

namespace kiln::nvptx {
namespace {

absl::Status DescribeCubin(std::string_view file, const Launch& launch,
                           v1::ImageDescription& image) {
  KILN_ASSIGN_OR_RETURN(Cubin cubin, ParseCubin(file));
  image.set_architecture(cubin.architecture);
  image.set_kind(cubin.is_relocatable ? v1::ARTIFACT_KIND_OBJECT
                                      : v1::ARTIFACT_KIND_BINARY);
  image.set_size_bytes(file.size());
  for (CubinKernel& kernel : cubin.kernels) {
    // Linking adds what a kernel's callees need.
    if (cubin.is_relocatable) {
      if (cubin.has_unplaced_shared_memory)
        kernel.description.clear_shared_bytes();
    } else if (auto occupancy =
                   ComputeOccupancy(cubin.capability, kernel, launch)) {
      *kernel.description.mutable_occupancy() = *std::move(occupancy);
    }
    *image.add_kernels() = std::move(kernel.description);
  }
  return absl::OkStatus();
}

absl::Status DescribeEntry(const FatbinEntry& entry, const Launch& launch,
                           v1::ImageDescription& image) {
  if (entry.kind == FatbinEntry::Kind::kCubin) {
    KILN_RETURN_IF_ERROR(DescribeCubin(entry.cubin, launch, image));
    // The entry may know a suffix that the cubin does not.
    if (entry.architecture == image.architecture() + "f")
      image.set_architecture(entry.architecture);
    return absl::OkStatus();
  }
  image.set_architecture(entry.architecture);
  image.set_size_bytes(entry.size_bytes);
  if (entry.kind == FatbinEntry::Kind::kPtx)
    image.set_kind(v1::ARTIFACT_KIND_ASSEMBLY);
  if (entry.kind == FatbinEntry::Kind::kLto)
    image.set_kind(v1::ARTIFACT_KIND_BITCODE);
  return absl::OkStatus();
}

class NvptxInspector final : public Inspector {
 public:
  std::string_view formats() const override { return "cubin, fatbin"; }

  bool Recognizes(std::string_view file) const override {
    return IsFatbin(file) || ElfMachine(file) == llvm::ELF::EM_CUDA;
  }

  absl::StatusOr<v1::InspectResponse> Inspect(
      std::string_view file, const Launch& launch) const override {
    v1::InspectResponse response;
    if (!IsFatbin(file)) {
      KILN_RETURN_IF_ERROR(CannotRead(
          "the cubin", DescribeCubin(file, launch, *response.add_images())));
      return response;
    }
    response.set_container(v1::CONTAINER_FATBIN);
    KILN_RETURN_IF_ERROR(
        ForEachFatbinEntry(file, [&](const FatbinEntry& entry) {
          return DescribeEntry(entry, launch, *response.add_images());
        }));
    return response;
  }
};

}  // namespace

const Inspector& GetInspector() {
  static const auto& inspector = *new NvptxInspector;
  return inspector;
}

}  // namespace kiln::nvptx
