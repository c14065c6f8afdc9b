#include "services/base/wire.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "google/protobuf/io/coded_stream.h"

namespace kiln {
namespace {

enum WireType { kVarint = 0, kFixed64 = 1, kBytes = 2, kFixed32 = 5 };
constexpr int kTypeBits = 3;

class Reader {
 public:
  explicit Reader(const absl::Cord& bytes)
      : next_(bytes.char_begin()), left_(bytes.size()) {}

  size_t left() const { return left_; }

  std::optional<uint64_t> ReadVarint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && left_ != 0; shift += 7) {
      const auto byte = static_cast<uint8_t>(*next_);
      Skip(1);
      value |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    return std::nullopt;
  }

  // Of the field's bytes that follow what this reads.
  std::optional<uint64_t> ReadSize(uint64_t type) {
    switch (type) {
      case kVarint:
        return ReadVarint() ? std::optional(0) : std::nullopt;
      case kFixed64:
        return 8;
      case kBytes:
        return ReadVarint();
      case kFixed32:
        return 4;
      default:
        return std::nullopt;
    }
  }

  void Skip(size_t count) {
    absl::Cord::Advance(&next_, count);
    left_ -= count;
  }

 private:
  absl::Cord::CharIterator next_;
  size_t left_;
};

void AppendVarint(uint64_t value, absl::Cord& message) {
  uint8_t bytes[10];
  const uint8_t* end =
      google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(value,
                                                                    bytes);
  message.Append(
      absl::string_view(reinterpret_cast<const char*>(bytes), end - bytes));
}

}  // namespace

absl::Cord CordOf(std::string bytes) {
  const auto held = std::make_shared<const std::string>(std::move(bytes));
  return absl::MakeCordFromExternal(*held, [held] {});
}

absl::StatusOr<std::vector<WireField>> TakeFields(
    const absl::Cord& message, std::initializer_list<int> numbers,
    google::protobuf::MessageLite& rest) {
  constexpr int kMostFields = 1 << 16;
  const auto malformed = [] {
    return absl::InvalidArgumentError("the request is not valid protobuf");
  };
  std::vector<WireField> taken;
  absl::Cord others;
  Reader reader(message);
  const auto offset = [&] { return message.size() - reader.left(); };
  for (int count = 0; reader.left() != 0; ++count) {
    if (count == kMostFields) {
      return absl::InvalidArgumentError(
          "the request has more than 65,536 fields in one message");
    }
    const size_t start = offset();
    const std::optional<uint64_t> tag = reader.ReadVarint();
    if (!tag || *tag > UINT32_MAX) return malformed();
    const uint64_t type = *tag % (1 << kTypeBits);
    const auto number = static_cast<int>(*tag >> kTypeBits);
    const std::optional<uint64_t> size = reader.ReadSize(type);
    if (!size || *size > reader.left()) return malformed();
    reader.Skip(*size);
    if (type == kBytes && std::ranges::count(numbers, number) != 0) {
      taken.push_back({number, message.Subcord(offset() - *size, *size)});
    } else {
      others.Append(message.Subcord(start, offset() - start));
    }
  }
  constexpr size_t kMostOtherBytes = 128 << 10;
  if (numbers.size() != 0 && others.size() > kMostOtherBytes) {
    return absl::InvalidArgumentError(
        "the request has more than 128 KiB of names, options and outputs");
  }
  if (!rest.MergeFromString(std::string(others))) return malformed();
  return taken;
}

void AppendField(int number, const absl::Cord& bytes, absl::Cord& message) {
  AppendVarint(number << kTypeBits | kBytes, message);
  AppendVarint(bytes.size(), message);
  message.Append(bytes);
}

}  // namespace kiln
