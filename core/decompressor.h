#ifndef KILN_CORE_DECOMPRESSOR_H_
#define KILN_CORE_DECOMPRESSOR_H_

#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"

namespace kiln {

// Unpacks the compressed pieces of one file, within limits for each and for all
// of them, since a few bytes can stand for gigabytes.
class Decompressor {
 public:
  enum class Method { kLz4Block, kZlib, kZstd };

  // Fails unless `data` unpacks to exactly `size` bytes. The result lasts until
  // the next call.
  absl::StatusOr<std::string_view> Run(Method method, std::string_view data,
                                       uint64_t size);

 private:
  std::unique_ptr<char[]> buffer_;
  uint64_t total_bytes_ = 0;
};

}  // namespace kiln

#endif  // KILN_CORE_DECOMPRESSOR_H_
