#include "targets/amdgpu/inspect/code_object.h"

#include <string>
#include <utility>

#include "core/inspector.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"
#include "targets/amdgpu/describe.h"
#include "targets/amdgpu/inspect/occupancy.h"

namespace kiln::amdgpu {
namespace {

namespace elf = llvm::ELF;
using Object = llvm::object::ELF64LEObjectFile;

// LLVM crashes when it is asked for the name of another.
bool LlvmCanName(unsigned processor) {
  static constexpr std::pair<unsigned, unsigned> kRanges[] = {
      {elf::EF_AMDGPU_MACH_AMDGCN_GFX600, elf::EF_AMDGPU_MACH_AMDGCN_GFX704},
      {elf::EF_AMDGPU_MACH_AMDGCN_GFX801, elf::EF_AMDGPU_MACH_AMDGCN_GFX90A},
      {elf::EF_AMDGPU_MACH_AMDGCN_GFX1100, elf::EF_AMDGPU_MACH_AMDGCN_GFX1151},
      {elf::EF_AMDGPU_MACH_AMDGCN_GFX942, elf::EF_AMDGPU_MACH_AMDGCN_GFX942},
      {elf::EF_AMDGPU_MACH_AMDGCN_GFX1201, elf::EF_AMDGPU_MACH_AMDGCN_GFX950},
      {elf::EF_AMDGPU_MACH_AMDGCN_GFX9_GENERIC,
       elf::EF_AMDGPU_MACH_AMDGCN_GFX1152},
      {elf::EF_AMDGPU_MACH_AMDGCN_GFX1153, elf::EF_AMDGPU_MACH_AMDGCN_GFX1251},
      {elf::EF_AMDGPU_MACH_AMDGCN_GFX9_4_GENERIC,
       elf::EF_AMDGPU_MACH_AMDGCN_GFX9_4_GENERIC},
  };
  return llvm::any_of(kRanges, [&](const auto& range) {
    return range.first <= processor && processor <= range.second;
  });
}

// The loader goes by the ELF header, and hand-written metadata names no target.
// Empty if neither tells.
std::string TargetIdOf(const Object& object, const Metadata& metadata) {
  const unsigned flags = object.getPlatformFlags();
  if (!LlvmCanName(flags & elf::EF_AMDGPU_MACH))
    return llvm::StringRef(metadata.target).split("--").second.str();
  std::string id = object.tryGetCPUName().value_or("").str();
  if (object.getData()[elf::EI_ABIVERSION] ==
      elf::ELFABIVERSION_AMDGPU_HSA_V3) {
    if ((flags & elf::EF_AMDGPU_FEATURE_SRAMECC_V3) != 0) id += ":sramecc+";
    if ((flags & elf::EF_AMDGPU_FEATURE_XNACK_V3) != 0) id += ":xnack+";
    return id;
  }
  const unsigned sramecc = flags & elf::EF_AMDGPU_FEATURE_SRAMECC_V4;
  if (sramecc == elf::EF_AMDGPU_FEATURE_SRAMECC_ON_V4) id += ":sramecc+";
  if (sramecc == elf::EF_AMDGPU_FEATURE_SRAMECC_OFF_V4) id += ":sramecc-";
  const unsigned xnack = flags & elf::EF_AMDGPU_FEATURE_XNACK_V4;
  if (xnack == elf::EF_AMDGPU_FEATURE_XNACK_ON_V4) id += ":xnack+";
  if (xnack == elf::EF_AMDGPU_FEATURE_XNACK_OFF_V4) id += ":xnack-";
  return id;
}

// The word COMPUTE_PGM_RSRC1 of kernel descriptors, by their symbols.
using Descriptors = llvm::StringMap<uint32_t>;

// Leaves out one that is damaged.
void AddDescriptor(const llvm::object::ELFSymbolRef& symbol,
                   Descriptors& descriptors) {
  const auto name = llvm::expectedToOptional(symbol.getName());
  if (!name || symbol.getELFType() != elf::STT_OBJECT) return;
  const auto section = llvm::expectedToOptional(symbol.getSection());
  if (!section || *section == symbol.getObject()->section_end()) return;
  const auto address = llvm::expectedToOptional(symbol.getAddress());
  const auto content = llvm::expectedToOptional((*section)->getContents());
  if (!address || !content || (*section)->isBSS()) return;
  const llvm::StringRef bytes =
      content->substr(*address - (*section)->getAddress());
  if (bytes.size() < sizeof(llvm::amdhsa::kernel_descriptor_t)) return;
  descriptors[*name] = llvm::support::endian::read32le(
      bytes.data() + llvm::amdhsa::COMPUTE_PGM_RSRC1_OFFSET);
}

}  // namespace

absl::StatusOr<v1::ImageDescription> InspectCodeObject(std::string_view file,
                                                       const Launch& launch) {
  KILN_RETURN_IF_ERROR(CheckElf(file));
  if (ElfMachine(file) != elf::EM_AMDGPU ||
      file[elf::EI_OSABI] != elf::ELFOSABI_AMDGPU_HSA) {
    return absl::UnimplementedError("it is not for AMD's HSA runtime");
  }
  if (file[elf::EI_ABIVERSION] == elf::ELFABIVERSION_AMDGPU_HSA_V2) {
    return absl::UnimplementedError(
        "it has code object version 2, and Kiln reads version 3 and later");
  }
  auto object = Object::create(llvm::MemoryBufferRef(file, ""));
  if (!object) return absl::DataLossError(llvm::toString(object.takeError()));
  KILN_ASSIGN_OR_RETURN(Metadata metadata, ReadMetadata(file));
  Descriptors descriptors;
  for (const auto& symbol : object->symbols())
    AddDescriptor(symbol, descriptors);
  for (const auto& symbol : object->getDynamicSymbolIterators())
    AddDescriptor(symbol, descriptors);

  v1::ImageDescription image;
  image.set_architecture(TargetIdOf(*object, metadata));
  image.set_kind(object->isRelocatableObject() ? v1::ARTIFACT_KIND_OBJECT
                                               : v1::ARTIFACT_KIND_BINARY);
  image.set_size_bytes(file.size());
  const llvm::StringRef processor =
      llvm::StringRef(image.architecture()).split(':').first;
  for (auto& [kernel, symbol] : metadata.kernels) {
    const auto descriptor = descriptors.find(symbol);
    if (descriptor == descriptors.end()) {
      return absl::DataLossError(
          Format("the descriptor of the kernel '{0}' is missing or damaged",
                 kernel.name()));
    }
    if (auto occupancy =
            ComputeOccupancy(processor, kernel, descriptor->second, launch)) {
      *kernel.mutable_occupancy() = *std::move(occupancy);
    }
    *image.add_kernels() = std::move(kernel);
  }
  return image;
}

}  // namespace kiln::amdgpu
