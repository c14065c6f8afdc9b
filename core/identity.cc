#include "core/identity.h"

#include <link.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

namespace kiln {
namespace {

struct Search {
  uintptr_t address;
  std::string path;
  std::string build_id;
};

std::string FindBuildId(llvm::StringRef notes, uint64_t alignment) {
  while (notes.size() >= sizeof(Elf64_Nhdr)) {
    const auto& note = *reinterpret_cast<const Elf64_Nhdr*>(notes.data());
    const uint64_t start =
        llvm::alignTo(sizeof note + note.n_namesz, alignment);
    if (note.n_type == NT_GNU_BUILD_ID) {
      return llvm::toHex(notes.substr(start, note.n_descsz));
    }
    notes = notes.substr(llvm::alignTo(start + note.n_descsz, alignment));
  }
  return "";
}

int VisitObject(dl_phdr_info* object, size_t, void* data) {
  Search& search = *static_cast<Search*>(data);
  const std::span segments(object->dlpi_phdr, object->dlpi_phnum);
  if (std::ranges::none_of(segments, [&](const Elf64_Phdr& segment) {
        return segment.p_type == PT_LOAD &&
               search.address - (object->dlpi_addr + segment.p_vaddr) <
                   segment.p_memsz;
      })) {
    return 0;
  }
  search.path =
      *object->dlpi_name != '\0' ? object->dlpi_name : "/proc/self/exe";
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type != PT_NOTE || !search.build_id.empty()) continue;
    const uintptr_t address = object->dlpi_addr + segment.p_vaddr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto* notes = reinterpret_cast<const char*>(address);
    search.build_id = FindBuildId({notes, segment.p_memsz},
                                  std::max<uint64_t>(segment.p_align, 4));
  }
  return 1;
}

}  // namespace

absl::StatusOr<std::string> IdentifyFile(const std::filesystem::path& path) {
  const auto file = llvm::MemoryBuffer::getFile(
      path.string(), /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file) {
    return absl::FailedPreconditionError(Format(
        "cannot read {0}: {1}", path.string(), file.getError().message()));
  }
  const llvm::XXH128_hash_t hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef((*file)->getBuffer()));
  return Format("{0:x16}{1:x-16}", hash.high64, hash.low64);
}

absl::StatusOr<std::string> IdentifyLoadedObject(const void* address) {
  Search search{reinterpret_cast<uintptr_t>(address)};
  dl_iterate_phdr(VisitObject, &search);
  if (!search.build_id.empty()) return search.build_id;
  return IdentifyFile(search.path);
}

v1::Component MakeComponent(std::string name, std::string version) {
  v1::Component component;
  component.set_name(std::move(name));
  component.set_version(std::move(version));
  return component;
}

}  // namespace kiln
