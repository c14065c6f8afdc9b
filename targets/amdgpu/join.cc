#include "targets/amdgpu/join.h"

#include <cstring>

#include "llvm/BinaryFormat/MsgPackDocument.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/MathExtras.h"
#include "targets/amdgpu/metadata.h"

namespace kiln::amdgpu {
namespace {

using Section = llvm::object::ELF64LE::Shdr;

constexpr uint64_t kNoteAlignment = 4;

struct Note {
  // Of its section's header, in the file.
  size_t header_offset;
  llvm::StringRef metadata;
};

// LLVM writes one section of notes, with one note.
llvm::Expected<Note> FindNote(std::string_view object) {
  auto file = llvm::object::ELF64LEFile::create(object);
  if (!file) return file.takeError();
  auto sections = file->sections();
  if (!sections) return sections.takeError();
  std::vector<Note> notes;
  for (const Section& section : *sections) {
    if (section.sh_type != llvm::ELF::SHT_NOTE) continue;
    llvm::Error error = llvm::Error::success();
    for (const auto& note : file->notes(section, error)) {
      notes.push_back(
          {static_cast<size_t>(reinterpret_cast<const char*>(&section) -
                               object.data()),
           note.getDescAsStringRef(section.sh_addralign)});
    }
    if (error) return std::move(error);
  }
  if (notes.size() != 1)
    return llvm::createStringError("it does not have exactly one note");
  return notes[0];
}

void AppendPadded(std::string& to, llvm::StringRef bytes) {
  to += bytes;
  to.resize(llvm::alignTo(to.size(), kNoteAlignment));
}

// Points the section at a new note at the end of the file, or at nothing.
void ReplaceNote(std::string& object, size_t header_offset,
                 llvm::StringRef metadata) {
  constexpr char kOwner[] = "AMDGPU";
  Section section;
  std::memcpy(&section, &object[header_offset], sizeof section);
  AppendPadded(object, "");
  section.sh_offset = object.size();
  if (!metadata.empty()) {
    const llvm::ELF::Elf64_Nhdr header = {
        sizeof kOwner, static_cast<uint32_t>(metadata.size()),
        llvm::ELF::NT_AMDGPU_METADATA};
    AppendPadded(object,
                 {reinterpret_cast<const char*>(&header), sizeof header});
    AppendPadded(object, {kOwner, sizeof kOwner});
    AppendPadded(object, metadata);
  }
  section.sh_size = object.size() - section.sh_offset;
  std::memcpy(&object[header_offset], &section, sizeof section);
}

// Lists of kernels are joined; all else is the same in every part.
int Merge(llvm::msgpack::DocNode* into, llvm::msgpack::DocNode from,
          llvm::msgpack::DocNode key) {
  if (into->isArray() && from.isArray()) {
    return key.isString() && key.getString() == "amdhsa.kernels"
               ? static_cast<int>(into->getArray().size())
               : 0;
  }
  return into->getKind() == from.getKind() && (from.isMap() || *into == from)
             ? 0
             : -1;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> MergeMetadata(
    std::span<const std::string_view> objects) {
  std::vector<std::string> changed(objects.begin(), objects.end());
  llvm::msgpack::Document merged;
  size_t first_header = 0;
  for (size_t i = 0; i < objects.size(); ++i) {
    llvm::Expected<Note> note = FindNote(objects[i]);
    if (!note)
      return absl::InternalError("cannot read a part's object: " +
                                 llvm::toString(note.takeError()));
    if (!IsSoundMetadata(note->metadata) ||
        !merged.readFromBlob(note->metadata, /*Multi=*/false, Merge)) {
      return absl::InternalError("the parts' metadata disagree");
    }
    ReplaceNote(changed[i], note->header_offset, "");
    if (i == 0) first_header = note->header_offset;
  }
  std::string metadata;
  merged.writeToBlob(metadata);
  ReplaceNote(changed.at(0), first_header, metadata);
  return changed;
}

}  // namespace kiln::amdgpu
