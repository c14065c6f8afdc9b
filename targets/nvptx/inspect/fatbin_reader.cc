// NVIDIA does not document this format. The layouts here are those of the files
// that `fatbinary` writes, in CUDA 12.4 and 13.0.

#include "targets/nvptx/inspect/fatbin_reader.h"

#include <algorithm>

#include "core/decompressor.h"
#include "core/inspector.h"
#include "core/status_macros.h"
#include "core/text.h"

namespace kiln::nvptx {
namespace {

constexpr std::string_view kMagic = "\x50\xed\x55\xba";

struct FileHeader {
  uint32_t magic;
  uint16_t version;
  uint16_t header_bytes;
  uint64_t content_bytes;
};

// Names and options may follow it, within `header_bytes`.
struct EntryHeader {
  FatbinEntry::Kind kind;
  uint16_t version;
  uint32_t header_bytes;
  // With padding.
  uint64_t content_bytes;
  uint32_t compressed_bytes;
  uint32_t options_offset;
  uint32_t code_version;
  uint32_t capability;
  uint32_t name_offset;
  uint32_t name_bytes;
  uint64_t flags;
  uint64_t obfuscation_key;
  // 0 if it is not compressed.
  uint64_t unpacked_bytes;
};
static_assert(sizeof(EntryHeader) == 64);

constexpr uint64_t kLz4 = 0x2000;
constexpr uint64_t kZstd = 0x8000;
constexpr uint64_t kArchitectureSpecific = 0x100000;
constexpr uint64_t kFamilySpecific = 0x200000;

// Removes a header and its content from `rest`, and returns the content.
template <typename Header>
absl::StatusOr<std::string_view> Take(std::string_view& rest, Header& header) {
  if (rest.size() < sizeof header)
    return absl::DataLossError("its header is cut off");
  rest.copy(reinterpret_cast<char*>(&header), sizeof header);
  if (header.header_bytes < sizeof header || header.header_bytes > rest.size())
    return absl::DataLossError("its header is cut off or damaged");
  rest.remove_prefix(header.header_bytes);
  if (header.content_bytes > rest.size()) {
    return absl::DataLossError(
        Format("it is cut off or damaged: it claims {0} bytes, and {1} follow",
               header.content_bytes, rest.size()));
  }
  const std::string_view content = rest.substr(0, header.content_bytes);
  rest.remove_prefix(content.size());
  return content;
}

absl::StatusOr<std::string_view> Unpack(const EntryHeader& header,
                                        std::string_view content,
                                        Decompressor& decompressor) {
  if ((header.flags & (kLz4 | kZstd)) == 0) {
    if (header.unpacked_bytes == 0) return content;
    return absl::UnimplementedError(Format(
        "it is compressed in an unknown way (flags {0:x})", header.flags));
  }
  if (header.compressed_bytes > content.size())
    return absl::DataLossError("its compressed data is cut off");
  return decompressor.Run(
      (header.flags & kZstd) != 0 ? Decompressor::Method::kZstd
                                  : Decompressor::Method::kLz4Block,
      content.substr(0, header.compressed_bytes), header.unpacked_bytes);
}

absl::StatusOr<FatbinEntry> TakeEntry(std::string_view& rest,
                                      Decompressor& decompressor) {
  EntryHeader header;
  KILN_ASSIGN_OR_RETURN(const std::string_view content, Take(rest, header));
  const char* suffix = (header.flags & kArchitectureSpecific) != 0 ? "a"
                       : (header.flags & kFamilySpecific) != 0     ? "f"
                                                                   : "";
  FatbinEntry entry = {
      .kind = header.kind,
      .architecture = Format("sm_{0}{1}", header.capability, suffix),
      .size_bytes =
          header.unpacked_bytes != 0 ? header.unpacked_bytes : content.size()};
  if (entry.kind == FatbinEntry::Kind::kCubin) {
    KILN_ASSIGN_OR_RETURN(entry.cubin, Unpack(header, content, decompressor));
  } else if (entry.kind == FatbinEntry::Kind::kPtx &&
             header.obfuscation_key == 0) {
    // Only to find damage.
    KILN_RETURN_IF_ERROR(Unpack(header, content, decompressor).status());
  }
  return entry;
}

}  // namespace

bool IsFatbin(std::string_view file) { return file.starts_with(kMagic); }

absl::Status ForEachFatbinEntry(
    std::string_view file,
    llvm::function_ref<absl::Status(const FatbinEntry&)> visit) {
  Decompressor decompressor;
  int number = 0;
  for (std::string_view rest = file; !rest.empty();) {
    if (!IsFatbin(rest)) {
      return absl::DataLossError(
          Format("the fatbin is followed by other data, at byte {0}",
                 rest.data() - file.data()));
    }
    FileHeader header;
    absl::StatusOr<std::string_view> entries = Take(rest, header);
    if (!entries.ok()) return CannotRead("the fatbin", entries.status());
    while (!entries->empty()) {
      const std::string place = Format("image {0} of the fatbin, at byte {1}",
                                       ++number, entries->data() - file.data());
      const absl::StatusOr<FatbinEntry> entry =
          TakeEntry(*entries, decompressor);
      KILN_RETURN_IF_ERROR(
          CannotRead(place, entry.ok() ? visit(*entry) : entry.status()));
    }
    rest.remove_prefix(std::min(rest.find_first_not_of('\0'), rest.size()));
  }
  return absl::OkStatus();
}

}  // namespace kiln::nvptx
