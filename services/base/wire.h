// Takes protobuf's binary form apart and puts it together, with no copy of the
// large fields. Protobuf 3.21 has to parse and copy all of a message.

#ifndef KILN_SERVICES_BASE_WIRE_H_
#define KILN_SERVICES_BASE_WIRE_H_

#include <initializer_list>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/cord.h"
#include "google/protobuf/message_lite.h"

namespace kiln {

// With no copy. Debian's Abseil lacks that constructor under the name that
// clang gives it.
absl::Cord CordOf(std::string bytes);

struct WireField {
  int number;
  absl::Cord bytes;
};

// Takes out the strings and messages that have one of `numbers`, in their
// order, and merges the other fields into `rest`.
//
// INVALID_ARGUMENT if `message` is not protobuf, or has more than 65,536
// fields, each of which would take far more memory than its two bytes. For the
// same reason, the other fields may have 128 KiB in all, unless `numbers` is
// empty.
absl::StatusOr<std::vector<WireField>> TakeFields(
    const absl::Cord& message, std::initializer_list<int> numbers,
    google::protobuf::MessageLite& rest);

// Adds a string or a message to `message`.
void AppendField(int number, const absl::Cord& bytes, absl::Cord& message);

}  // namespace kiln

#endif  // KILN_SERVICES_BASE_WIRE_H_
