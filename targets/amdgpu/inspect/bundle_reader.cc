#include "targets/amdgpu/inspect/bundle_reader.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/decompressor.h"
#include "core/inspector.h"
#include "core/status_macros.h"
#include "core/text.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/MD5.h"

namespace kiln::amdgpu {
namespace {

constexpr std::string_view kMagic = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view kCompressedMagic = "CCOB";

// Removes a compressed bundle from `rest`, and returns what it holds.
absl::StatusOr<std::string_view> TakeCompressed(std::string_view& rest,
                                                Decompressor& decompressor) {
  llvm::DataExtractor data(llvm::StringRef(rest), /*IsLittleEndian=*/true, 8);
  llvm::DataExtractor::Cursor cursor(kCompressedMagic.size());
  const uint16_t version = data.getU16(cursor);
  const uint16_t method = data.getU16(cursor);
  const uint32_t width = version >= 3 ? 8 : 4;
  const uint64_t end =
      version == 1 ? rest.size() : data.getUnsigned(cursor, width);
  const uint64_t size = data.getUnsigned(cursor, width);
  const uint64_t hash = data.getU64(cursor);
  if (llvm::errorToBool(cursor.takeError()))
    return absl::DataLossError("its header is cut off");
  if (version < 1 || version > 3 || method > 1) {
    return absl::UnimplementedError(
        Format("it is compressed in an unknown way (version {0}, method {1})",
               version, method));
  }
  if (end < cursor.tell() || end > rest.size()) {
    return absl::DataLossError(
        Format("it is cut off or damaged: it claims {0} bytes, and has {1}",
               end, rest.size()));
  }
  KILN_ASSIGN_OR_RETURN(
      const std::string_view bundle,
      decompressor.Run(method == 0 ? Decompressor::Method::kZlib
                                   : Decompressor::Method::kZstd,
                       rest.substr(cursor.tell(), end - cursor.tell()), size));
  if (llvm::MD5Hash(bundle) != hash || !bundle.starts_with(kMagic))
    return absl::DataLossError("what it unpacks to is damaged");
  rest.remove_prefix(end);
  return bundle;
}

// Removes a plain bundle from `rest`.
absl::StatusOr<std::vector<BundleEntry>> TakePlain(std::string_view& rest) {
  llvm::DataExtractor data(llvm::StringRef(rest), /*IsLittleEndian=*/true, 8);
  llvm::DataExtractor::Cursor cursor(kMagic.size());
  std::vector<BundleEntry> entries;
  uint64_t end = 0;
  uint64_t total = 0;
  for (uint64_t left = data.getU64(cursor); cursor && left > 0; --left) {
    const uint64_t offset = data.getU64(cursor);
    const uint64_t size = data.getU64(cursor);
    const uint64_t id_bytes = data.getU64(cursor);
    const llvm::StringRef id = data.getBytes(cursor, id_bytes);
    if (!cursor) break;
    if (id.empty()) return absl::DataLossError("its list of images is damaged");
    if (offset > rest.size() || size > rest.size() - offset) {
      return absl::DataLossError(Format(
          "it is cut off or damaged: image {0} claims {1} bytes from byte {2}, "
          "and there are {3} in all",
          entries.size() + 1, size, offset, rest.size()));
    }
    total += size;
    if (total > rest.size()) return absl::DataLossError("its images overlap");
    entries.push_back({id, rest.substr(offset, size)});
    end = std::max(end, offset + size);
  }
  if (llvm::errorToBool(cursor.takeError()))
    return absl::DataLossError("its list of images is cut off or damaged");
  rest.remove_prefix(std::max(end, cursor.tell()));
  return entries;
}

absl::StatusOr<std::vector<BundleEntry>> Take(std::string_view& rest,
                                              Decompressor& decompressor) {
  if (rest.starts_with(kMagic)) return TakePlain(rest);
  KILN_ASSIGN_OR_RETURN(std::string_view bundle,
                        TakeCompressed(rest, decompressor));
  return TakePlain(bundle);
}

}  // namespace

bool IsBundle(std::string_view file) {
  return file.starts_with(kMagic) || file.starts_with(kCompressedMagic);
}

absl::Status ForEachBundleEntry(
    std::string_view file,
    llvm::function_ref<absl::Status(const BundleEntry&)> visit) {
  Decompressor decompressor;
  int number = 0;
  for (std::string_view rest = file; !rest.empty();) {
    if (!IsBundle(rest)) {
      return absl::DataLossError(
          Format("the bundle is followed by other data, at byte {0}",
                 rest.data() - file.data()));
    }
    const auto entries = Take(rest, decompressor);
    if (!entries.ok()) return CannotRead("the bundle", entries.status());
    for (const BundleEntry& entry : *entries) {
      KILN_RETURN_IF_ERROR(CannotRead(
          Format("image {0} of the bundle, '{1}'", ++number, entry.id),
          visit(entry)));
    }
    rest.remove_prefix(std::min(rest.find_first_not_of('\0'), rest.size()));
  }
  return absl::OkStatus();
}

}  // namespace kiln::amdgpu
