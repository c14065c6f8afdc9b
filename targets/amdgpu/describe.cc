#include "targets/amdgpu/describe.h"

#include <optional>
#include <utility>

#include "core/diagnostics.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELF.h"
#include "targets/amdgpu/metadata.h"

namespace kiln::amdgpu {
namespace {

using llvm::msgpack::DocNode;
using llvm::msgpack::Type;

absl::Status Damaged(llvm::Error error) {
  return absl::InternalError("cannot read the code object: " +
                             llvm::toString(std::move(error)));
}

absl::StatusOr<std::vector<llvm::StringRef>> MetadataNotes(
    std::string_view elf) {
  auto file = llvm::object::ELF64LEFile::create(elf);
  if (!file) return Damaged(file.takeError());
  auto sections = file->sections();
  if (!sections) return Damaged(sections.takeError());
  std::vector<llvm::StringRef> notes;
  for (const auto& section : *sections) {
    if (section.sh_type != llvm::ELF::SHT_NOTE) continue;
    llvm::Error error = llvm::Error::success();
    for (const auto& note : file->notes(section, error)) {
      if (note.getType() == llvm::ELF::NT_AMDGPU_METADATA) {
        notes.push_back(note.getDescAsStringRef(section.sh_addralign));
      }
    }
    if (error) return Damaged(std::move(error));
  }
  return notes;
}

// Null unless `map` has a value of that type under `key`.
DocNode* Field(DocNode& map, llvm::StringRef key, Type type) {
  if (!map.isMap()) return nullptr;
  const auto found = map.getMap().find(key);
  return found != map.getMap().end() && found->second.getKind() == type
             ? &found->second
             : nullptr;
}

llvm::StringRef Text(DocNode& map, llvm::StringRef key) {
  const DocNode* text = Field(map, key, Type::String);
  return text == nullptr ? "" : text->getString();
}

void ReadParameters(DocNode& entry, v1::Kernel& kernel) {
  DocNode* arguments = Field(entry, ".args", Type::Array);
  if (arguments == nullptr) return;
  int index = 0;
  // The hidden arguments, which the runtime fills in, come last.
  for (DocNode& argument : arguments->getArray()) {
    if (index == kernel.parameters_size()) break;
    v1::KernelParameter& parameter = *kernel.mutable_parameters(index++);
    if (const DocNode* offset = Field(argument, ".offset", Type::UInt)) {
      parameter.set_offset_bytes(offset->getUInt());
    }
    if (const DocNode* size = Field(argument, ".size", Type::UInt)) {
      parameter.set_size_bytes(size->getUInt());
    }
  }
}

void ReadKernel(DocNode& entry, v1::Kernel& kernel) {
  using Setter = void (v1::Kernel::*)(uint32_t);
  static constexpr std::pair<llvm::StringLiteral, Setter> kFigures[] = {
      {".kernarg_segment_size", &v1::Kernel::set_parameter_bytes},
      {".vgpr_count", &v1::Kernel::set_registers},
      {".sgpr_count", &v1::Kernel::set_scalar_registers},
      {".agpr_count", &v1::Kernel::set_accumulator_registers},
      {".vgpr_spill_count", &v1::Kernel::set_spilled_registers},
      {".sgpr_spill_count", &v1::Kernel::set_spilled_scalar_registers},
      {".group_segment_fixed_size", &v1::Kernel::set_shared_bytes},
      {".private_segment_fixed_size", &v1::Kernel::set_stack_bytes},
      {".wavefront_size", &v1::Kernel::set_wave_size},
  };
  for (const auto& [key, set] : kFigures) {
    if (const DocNode* figure = Field(entry, key, Type::UInt)) {
      (kernel.*set)(figure->getUInt());
    }
  }
  if (const DocNode* dynamic =
          Field(entry, ".uses_dynamic_stack", Type::Boolean)) {
    kernel.set_dynamic_stack(dynamic->getBool());
  }
  if (const DocNode* most =
          Field(entry, ".max_flat_workgroup_size", Type::UInt)) {
    kernel.mutable_launch_bounds()->set_max_threads_per_block(most->getUInt());
  }
  if (DocNode* block = Field(entry, ".reqd_workgroup_size", Type::Array)) {
    for (const DocNode& size : block->getArray()) {
      if (size.getKind() != Type::UInt) continue;
      kernel.mutable_launch_bounds()->add_required_block_size(size.getUInt());
    }
  }
  ReadParameters(entry, kernel);
}

}  // namespace

absl::Status Describe(std::string_view elf, std::span<v1::Kernel> kernels) {
  llvm::StringMap<v1::Kernel*> missing;
  for (v1::Kernel& kernel : kernels) missing[kernel.name()] = &kernel;

  KILN_ASSIGN_OR_RETURN(const std::vector<llvm::StringRef> notes,
                        MetadataNotes(elf));
  for (const llvm::StringRef note : notes) {
    llvm::msgpack::Document metadata;
    if (!IsSoundMetadata(note) || !metadata.readFromBlob(note, /*Multi=*/false))
      continue;
    DocNode* entries = Field(metadata.getRoot(), "amdhsa.kernels", Type::Array);
    if (entries == nullptr) continue;
    for (DocNode& entry : entries->getArray()) {
      const auto kernel = missing.find(ToUtf8(Text(entry, ".name")));
      if (kernel == missing.end()) continue;
      ReadKernel(entry, *kernel->second);
      missing.erase(kernel);
    }
  }
  if (missing.empty()) return absl::OkStatus();
  return absl::InternalError(
      Format("the kernel '{0}' is missing from the code object",
             missing.begin()->first()));
}

}  // namespace kiln::amdgpu
