#include "services/launch/elf.h"

#include <elf.h>

#include <cstring>

#include "absl/strings/match.h"
#include "re2/re2.h"

namespace kiln::launch {
namespace {

absl::string_view From(absl::string_view bytes, uint64_t offset) {
  return offset < bytes.size() ? bytes.substr(offset) : "";
}

// All zeros if it lies beyond the end.
template <typename Record>
Record At(absl::string_view bytes, uint64_t index) {
  Record record = {};
  if (index < bytes.size() / sizeof record)
    std::memcpy(&record, bytes.data() + index * sizeof record, sizeof record);
  return record;
}

}  // namespace

bool HasOwnDefinition(absl::string_view file) {
  // Those that the compiler makes up, or makes unique by the module's name.
  static const LazyRE2 kOfTheModule = {
      R"(^_[_.]|^_Z\d+__|_GLOBAL__N_|_INTERNAL_|[._](static|intern)[._])"};
  const auto header = At<Elf64_Ehdr>(file, 0);
  if (!absl::StartsWith(file, ELFMAG) || header.e_machine == EM_CUDA ||
      header.e_machine == EM_AMDGPU)
    return false;
  const absl::string_view sections = From(file, header.e_shoff);
  const auto content = [&](const Elf64_Shdr& section) {
    return From(file, section.sh_offset).substr(0, section.sh_size);
  };
  for (size_t i = 0; i < header.e_shnum; ++i) {
    const auto table = At<Elf64_Shdr>(sections, i);
    if (table.sh_type != SHT_SYMTAB) continue;
    const absl::string_view symbols = content(table),
                            names = content(
                                At<Elf64_Shdr>(sections, table.sh_link));
    for (size_t j = 0; j < symbols.size() / sizeof(Elf64_Sym); ++j) {
      const auto symbol = At<Elf64_Sym>(symbols, j);
      if (ELF64_ST_BIND(symbol.st_info) != STB_GLOBAL ||
          symbol.st_shndx == SHN_UNDEF || symbol.st_shndx == SHN_COMMON)
        continue;
      const absl::string_view rest = From(names, symbol.st_name);
      if (!RE2::PartialMatch(std::string(rest.substr(0, rest.find('\0'))),
                             *kOfTheModule))
        return true;
    }
  }
  return false;
}

}  // namespace kiln::launch
