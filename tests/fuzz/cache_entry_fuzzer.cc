// An entry is accepted only if it is exactly what would have been written.

#include <cstdint>
#include <cstdlib>
#include <string>

#include "services/cache/entry.h"

namespace {

void CheckIsExact(const kiln::CacheKey& key, absl::string_view entry) {
  const auto value = kiln::DecodeEntry(key, entry);
  if (value && kiln::EncodeEntry(key, *value) != entry) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::string_view input(reinterpret_cast<const char*>(data), size);
  const kiln::CacheKey key = {};
  CheckIsExact(key, input);

  // Chance finds no checksum, so the input also damages a sound entry.
  std::string entry = kiln::EncodeEntry(key, input);
  if (kiln::DecodeEntry(key, entry) != input) std::abort();
  if (size < 3) return 0;
  CheckIsExact(key, absl::string_view(entry).substr(0, data[0]));
  char& byte = entry[data[1] % entry.size()];
  byte = static_cast<char>(byte ^ data[2]);
  if (kiln::DecodeEntry(key, entry).has_value() != (data[2] == 0)) std::abort();
  return 0;
}
