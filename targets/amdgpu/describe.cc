#include "targets/amdgpu/describe.h"

#include <optional>
#include <utility>

#include "core/diagnostics.h"
#include "core/inspector.h"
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
  return absl::DataLossError(llvm::toString(std::move(error)));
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
      if (note.getType() == llvm::ELF::NT_AMDGPU_METADATA &&
          note.getName() == "AMDGPU") {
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

// Nothing unless `node` is a number of 32 bits. A writer may give it a sign.
std::optional<uint32_t> Number(const DocNode& node) {
  if (node.getKind() == Type::UInt && node.getUInt() <= UINT32_MAX)
    return node.getUInt();
  if (node.getKind() == Type::Int && std::in_range<uint32_t>(node.getInt()))
    return node.getInt();
  return std::nullopt;
}

std::optional<uint32_t> Number(DocNode& map, llvm::StringRef key) {
  const DocNode* node = Field(map, key, Type::UInt);
  if (node == nullptr) node = Field(map, key, Type::Int);
  return node == nullptr ? std::nullopt : Number(*node);
}

absl::Status ReadParameters(DocNode& entry, v1::Kernel& kernel) {
  DocNode* arguments = Field(entry, ".args", Type::Array);
  if (arguments == nullptr) return absl::OkStatus();
  for (DocNode& argument : arguments->getArray()) {
    // The runtime fills these in.
    if (Text(argument, ".value_kind").starts_with("hidden_")) continue;
    const std::optional<uint32_t> offset = Number(argument, ".offset");
    const std::optional<uint32_t> size = Number(argument, ".size");
    if (!offset || !size) {
      return absl::DataLossError(
          Format("a parameter of the kernel '{0}' has no offset or size",
                 kernel.name()));
    }
    v1::KernelParameter& parameter = *kernel.add_parameters();
    parameter.set_name(ToUtf8(Text(argument, ".name")));
    parameter.set_offset_bytes(*offset);
    parameter.set_size_bytes(*size);
  }
  return absl::OkStatus();
}

void ReadFigures(DocNode& entry, v1::Kernel& kernel) {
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
    if (const auto figure = Number(entry, key)) (kernel.*set)(*figure);
  }
  if (const DocNode* dynamic =
          Field(entry, ".uses_dynamic_stack", Type::Boolean)) {
    kernel.set_dynamic_stack(dynamic->getBool());
  }
  if (const auto most = Number(entry, ".max_flat_workgroup_size")) {
    kernel.mutable_launch_bounds()->set_max_threads_per_block(*most);
  }
  using Adder = void (v1::LaunchBounds::*)(uint32_t);
  static constexpr std::pair<llvm::StringLiteral, Adder> kSizes[] = {
      {".reqd_workgroup_size", &v1::LaunchBounds::add_required_block_size},
      {".cluster_dims", &v1::LaunchBounds::add_required_cluster_size},
  };
  for (const auto& [key, add] : kSizes) {
    DocNode* sizes = Field(entry, key, Type::Array);
    if (sizes == nullptr) continue;
    for (const DocNode& size : sizes->getArray()) {
      if (const auto extent = Number(size))
        (kernel.mutable_launch_bounds()->*add)(*extent);
    }
  }
}

absl::Status ReadNote(llvm::StringRef note, Metadata& metadata) {
  llvm::msgpack::Document document;
  DocNode* entries = nullptr;
  if (IsSoundMetadata(note) && document.readFromBlob(note, /*Multi=*/false))
    entries = Field(document.getRoot(), "amdhsa.kernels", Type::Array);
  if (entries == nullptr)
    return absl::DataLossError("its metadata note is damaged");
  metadata.target = ToUtf8(Text(document.getRoot(), "amdhsa.target"));
  for (DocNode& entry : entries->getArray()) {
    RecordedKernel& kernel = metadata.kernels.emplace_back();
    kernel.description.set_name(ToUtf8(Text(entry, ".name")));
    kernel.descriptor = Text(entry, ".symbol");
    if (kernel.description.name().empty())
      return absl::DataLossError("a kernel in its metadata note has no name");
    ReadFigures(entry, kernel.description);
    KILN_RETURN_IF_ERROR(ReadParameters(entry, kernel.description));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Metadata> ReadMetadata(std::string_view elf) {
  KILN_ASSIGN_OR_RETURN(const std::vector<llvm::StringRef> notes,
                        MetadataNotes(elf));
  if (notes.empty()) return absl::DataLossError("it has no metadata note");
  Metadata metadata;
  for (const llvm::StringRef note : notes)
    KILN_RETURN_IF_ERROR(ReadNote(note, metadata));
  return metadata;
}

absl::Status Describe(std::string_view elf, std::span<v1::Kernel> kernels) {
  if (kernels.empty()) return absl::OkStatus();
  absl::StatusOr<Metadata> metadata = ReadMetadata(elf);
  if (!metadata.ok()) return CannotRead("the code object", metadata.status());
  llvm::StringMap<v1::Kernel*> recorded;
  for (RecordedKernel& kernel : metadata->kernels)
    recorded.try_emplace(kernel.description.name(), &kernel.description);

  for (v1::Kernel& kernel : kernels) {
    v1::Kernel* own = recorded.lookup(kernel.name());
    if (own == nullptr) {
      return absl::InternalError(Format(
          "the kernel '{0}' is missing from the code object", kernel.name()));
    }
    for (const auto& [from, to] :
         llvm::zip(own->parameters(), *kernel.mutable_parameters())) {
      to.set_offset_bytes(from.offset_bytes());
      to.set_size_bytes(from.size_bytes());
    }
    own->clear_parameters();
    kernel.MergeFrom(*own);
  }
  return absl::OkStatus();
}

}  // namespace kiln::amdgpu
