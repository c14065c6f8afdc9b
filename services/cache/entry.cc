#include "services/cache/entry.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace kiln {
namespace {

constexpr absl::string_view kFormat("KILN\1\0\0\0", 8);

}  // namespace

std::string EncodeEntry(const CacheKey& key, absl::string_view value) {
  return absl::StrCat(kFormat, BytesOf(key), BytesOf(HashOf(value)), value);
}

std::optional<absl::string_view> DecodeEntry(const CacheKey& key,
                                             absl::string_view entry) {
  if (!absl::ConsumePrefix(&entry, kFormat) ||
      !absl::ConsumePrefix(&entry, BytesOf(key)))
    return std::nullopt;
  const absl::string_view value = absl::ClippedSubstr(entry, sizeof(Sha256));
  if (entry.substr(0, sizeof(Sha256)) != BytesOf(HashOf(value)))
    return std::nullopt;
  return value;
}

}  // namespace kiln
