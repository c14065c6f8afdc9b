#include "targets/amdgpu/inspect/inspector.h"

#include <utility>

#include "core/diagnostics.h"
#include "core/status_macros.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/BinaryFormat/Magic.h"
#include "targets/amdgpu/inspect/bundle_reader.h"
#include "targets/amdgpu/inspect/code_object.h"

namespace kiln::amdgpu {
namespace {

absl::StatusOr<v1::ImageDescription> DescribeEntry(const BundleEntry& entry,
                                                   const Launch& launch) {
  // An id is a kind, a triple of three or four parts, and a target id.
  const size_t dash = entry.id.find("-gfx");
  const bool is_for_amd = dash != std::string_view::npos;
  const bool is_bitcode =
      llvm::identify_magic(entry.data) == llvm::file_magic::bitcode;
  if (ElfMachine(entry.data) == llvm::ELF::EM_AMDGPU ||
      (is_for_amd && !is_bitcode && !entry.data.empty())) {
    return InspectCodeObject(entry.data, launch);
  }
  v1::ImageDescription image;
  image.set_architecture(
      entry.id.starts_with("host-")
          ? "host"
          : ToUtf8(entry.id.substr(is_for_amd ? dash + 1 : 0)));
  image.set_size_bytes(entry.data.size());
  if (is_bitcode) image.set_kind(v1::ARTIFACT_KIND_BITCODE);
  return image;
}

class AmdgpuInspector final : public Inspector {
 public:
  std::string_view formats() const override { return "hsaco, offload bundle"; }

  bool Recognizes(std::string_view file) const override {
    return IsBundle(file) || ElfMachine(file) == llvm::ELF::EM_AMDGPU;
  }

  absl::StatusOr<v1::InspectResponse> Inspect(
      std::string_view file, const Launch& launch) const override {
    v1::InspectResponse response;
    const auto add = [&](absl::StatusOr<v1::ImageDescription> image) {
      if (!image.ok()) return image.status();
      *response.add_images() = *std::move(image);
      return absl::OkStatus();
    };
    if (!IsBundle(file)) {
      KILN_RETURN_IF_ERROR(
          CannotRead("the code object", add(InspectCodeObject(file, launch))));
      return response;
    }
    response.set_container(v1::CONTAINER_BUNDLE);
    KILN_RETURN_IF_ERROR(
        ForEachBundleEntry(file, [&](const BundleEntry& entry) {
          return add(DescribeEntry(entry, launch));
        }));
    return response;
  }
};

}  // namespace

const Inspector& GetInspector() {
  static const auto& inspector = *new AmdgpuInspector;
  return inspector;
}

}  // namespace kiln::amdgpu
