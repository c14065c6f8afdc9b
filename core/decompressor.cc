#include "core/decompressor.h"

#include <lz4.h>

#include <utility>

#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Error.h"

namespace kiln {
namespace {

constexpr uint64_t kMaxPieceBytes = uint64_t{1} << 30;
constexpr uint64_t kMaxTotalBytes = uint64_t{8} << 30;

// `size` is the room in `output`, and becomes what has been written.
llvm::Error Unpack(Decompressor::Method method, std::string_view data,
                   char* output, size_t& size) {
  if (method == Decompressor::Method::kLz4Block) {
    const int written =
        LZ4_decompress_safe(data.data(), output, static_cast<int>(data.size()),
                            static_cast<int>(size));
    if (written < 0) return llvm::createStringError("it is not valid LZ4");
    size = written;
    return llvm::Error::success();
  }
  const auto input = llvm::arrayRefFromStringRef(data);
  auto* bytes = reinterpret_cast<uint8_t*>(output);
  return method == Decompressor::Method::kZlib
             ? llvm::compression::zlib::decompress(input, bytes, size)
             : llvm::compression::zstd::decompress(input, bytes, size);
}

}  // namespace

absl::StatusOr<std::string_view> Decompressor::Run(Method method,
                                                   std::string_view data,
                                                   uint64_t size) {
  if (size > kMaxPieceBytes || data.size() > kMaxPieceBytes) {
    return absl::ResourceExhaustedError(
        Format("it would unpack to {0} bytes, and the limit is {1} GiB", size,
               kMaxPieceBytes >> 30));
  }
  total_bytes_ += size;
  if (total_bytes_ > kMaxTotalBytes) {
    return absl::ResourceExhaustedError(
        Format("with it the file would unpack to more than {0} GiB",
               kMaxTotalBytes >> 30));
  }
  buffer_.reset();
  // Left untouched, so that a false size costs no memory.
  buffer_ = std::make_unique_for_overwrite<char[]>(size);
  size_t written = size;
  if (llvm::Error error = Unpack(method, data, buffer_.get(), written)) {
    return absl::DataLossError("its compressed data is damaged: " +
                               llvm::toString(std::move(error)));
  }
  if (written != size) {
    return absl::DataLossError(Format(
        "it unpacks to {0} bytes, but its header says {1}", written, size));
  }
  return std::string_view(buffer_.get(), size);
}

}  // namespace kiln
