#include "targets/amdgpu/bundle.h"

#include <algorithm>
#include <map>
#include <vector>

#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/MathExtras.h"
#include "targets/amdgpu/inspect/code_object.h"
#include "targets/amdgpu/target_id.h"

namespace kiln::amdgpu {
namespace {

constexpr llvm::StringLiteral kMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr uint64_t kAlignment = 4096;

struct Entry {
  std::string id;
  std::string_view data;
};

// The magic and a count; for each entry its offset, its size, the length of its
// id and the id; and then the entries. Numbers have 64 bits.
std::string Write(std::span<const Entry> entries) {
  std::string bundle;
  llvm::raw_string_ostream stream(bundle);
  llvm::support::endian::Writer numbers(stream, llvm::endianness::little);
  uint64_t offset = kMagic.size() + sizeof(uint64_t);
  for (const Entry& entry : entries)
    offset += 3 * sizeof(uint64_t) + entry.id.size();

  stream << kMagic;
  numbers.write<uint64_t>(entries.size());
  for (const Entry& entry : entries) {
    offset = llvm::alignTo(offset, kAlignment);
    numbers.write<uint64_t>({offset, entry.data.size(), entry.id.size()});
    stream << entry.id;
    offset += entry.data.size();
  }
  for (const Entry& entry : entries) {
    stream.write_zeros(llvm::alignTo(bundle.size(), kAlignment) -
                       bundle.size());
    stream << entry.data;
  }
  return bundle;
}

// Else two entries would suit one GPU.
absl::Status CheckFeaturesAgree(std::span<const v1::Image> images,
                                Diagnostics& diagnostics) {
  std::map<std::string_view, TargetId> first;
  for (const v1::Image& image : images) {
    KILN_ASSIGN_OR_RETURN(const TargetId id,
                          TargetId::Parse(image.architecture()));
    const TargetId& other =
        first.emplace(id.processor.name(), id).first->second;
    if (!llvm::equal(llvm::make_first_range(id.features),
                     llvm::make_first_range(other.features))) {
      return diagnostics.Error(
          codes::kInvalidOption,
          Format("{0} and {1} cannot share a bundle: the target ids of one "
                 "processor must all name the same features",
                 other.ToString(), id.ToString()));
    }
  }
  return absl::OkStatus();
}

// HIP chooses an entry by its id alone.
absl::Status CheckIsWhatItIsCalled(const v1::Image& image,
                                   Diagnostics& diagnostics) {
  const auto refuse = [&](std::string_view why) {
    return diagnostics.Error(
        codes::kInvalidBinary,
        Format("the image for {0} cannot go into a bundle: {1}",
               image.architecture(), why));
  };
  const absl::StatusOr<v1::ImageDescription> found =
      InspectCodeObject(image.data(), {});
  if (!found.ok()) return refuse(std::string(found.status().message()));
  if (found->kind() != image.kind()) return refuse("it is not linked");
  if (found->architecture() != image.architecture())
    return refuse("it is for " + found->architecture());
  return absl::OkStatus();
}

class BundlePacker final : public Packer {
 public:
  v1::Container container() const override { return v1::CONTAINER_BUNDLE; }
  std::string_view extension() const override { return "bundle"; }

  absl::StatusOr<std::string> Pack(std::span<const v1::Image> images,
                                   Diagnostics& diagnostics) const override {
    // The format wants a host's entry, which HIP leaves empty.
    std::vector<Entry> entries = {{"host-x86_64-unknown-linux-gnu-", ""}};
    for (const v1::Image& image : images) {
      if (image.kind() != v1::ARTIFACT_KIND_BINARY) {
        return diagnostics.Error(
            codes::kInvalidOption,
            "a bundle holds binaries only, not objects, assembly or IR");
      }
      KILN_RETURN_IF_ERROR(CheckIsWhatItIsCalled(image, diagnostics));
      entries.push_back(
          {"hipv4-amdgcn-amd-amdhsa--" + image.architecture(), image.data()});
    }
    KILN_RETURN_IF_ERROR(CheckFeaturesAgree(images, diagnostics));
    return Write(entries);
  }
};

}  // namespace

std::unique_ptr<Packer> CreateBundlePacker() {
  return std::make_unique<BundlePacker>();
}

}  // namespace kiln::amdgpu
