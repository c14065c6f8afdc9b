#include "core/inspector.h"

#include <utility>

#include "core/text.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Endian.h"

namespace kiln {

uint16_t ElfMachine(std::string_view file) {
  constexpr size_t kAt = offsetof(llvm::ELF::Elf64_Ehdr, e_machine);
  if (file.size() < kAt + sizeof(uint16_t) ||
      !file.starts_with(llvm::ELF::ElfMagic) ||
      file[llvm::ELF::EI_DATA] != llvm::ELF::ELFDATA2LSB) {
    return 0;
  }
  return llvm::support::endian::read16le(file.data() + kAt);
}

absl::Status CheckElf(std::string_view file) {
  if (ElfMachine(file) == 0 ||
      file[llvm::ELF::EI_CLASS] != llvm::ELF::ELFCLASS64) {
    return absl::DataLossError("it is not a 64-bit ELF file");
  }
  const auto damaged = [](llvm::Error error) {
    return absl::DataLossError("it is cut off or damaged: " +
                               llvm::toString(std::move(error)));
  };
  auto elf = llvm::object::ELF64LEFile::create(file);
  if (!elf) return damaged(elf.takeError());
  auto sections = elf->sections();
  if (!sections) return damaged(sections.takeError());
  if (auto segments = elf->program_headers(); !segments)
    return damaged(segments.takeError());
  for (const auto& section : *sections) {
    // A vendor's own types may take no room in the file, like SHT_NOBITS.
    if (section.sh_type == llvm::ELF::SHT_NOBITS ||
        section.sh_type >= llvm::ELF::SHT_LOPROC) {
      continue;
    }
    if (auto content = elf->getSectionContents(section); !content)
      return damaged(content.takeError());
  }
  return absl::OkStatus();
}

absl::Status CannotRead(std::string_view what, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(),
          Format("cannot read {0}: {1}", what, std::string(status.message()))};
}

}  // namespace kiln
